# The target `course`: all that a student's commands need, and none of the project's own tests.
# The launcher builds it before each command.

add_custom_target(course)

set(course_parts warpschool_cli warpsim)
file(GLOB lesson_folders RELATIVE "${PROJECT_SOURCE_DIR}/lessons" "${PROJECT_SOURCE_DIR}/lessons/[0-9]*")
foreach(lesson IN LISTS lesson_folders)
  list(APPEND course_parts ${lesson}_sim ${lesson}_gpu)
endforeach()

foreach(part IN LISTS course_parts)
  if(TARGET ${part})
    add_dependencies(course ${part})
  endif()
endforeach()
