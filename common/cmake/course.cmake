# The target `course`: all that a student's commands need, and none of the project's own tests.
# The launcher builds it before each command.

add_custom_target(course)
add_dependencies(course warpschool_cli warpsim)

file(GLOB lesson_headers RELATIVE "${PROJECT_SOURCE_DIR}/lessons" "${PROJECT_SOURCE_DIR}/lessons/[0-9][0-9]_*/lesson.hpp")
foreach(header IN LISTS lesson_headers)
  cmake_path(GET header PARENT_PATH lesson)
  add_dependencies(course ${lesson}_sim ${lesson}_gpu)
endforeach()
