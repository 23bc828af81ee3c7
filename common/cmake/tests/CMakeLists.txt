# The build's own helpers. Each test is a small project.
add_test(NAME cmake.partial_toolkit COMMAND "${CMAKE_COMMAND}" --fresh -G "${CMAKE_GENERATOR}"
  "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" -S "${CMAKE_CURRENT_SOURCE_DIR}/partial_toolkit" -B partial_toolkit)
set_tests_properties(cmake.partial_toolkit PROPERTIES LABELS course)

add_test(NAME cmake.rooms COMMAND "${CMAKE_CTEST_COMMAND}" --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/rooms" rooms
  --build-generator "${CMAKE_GENERATOR}" --build-makeprogram "${CMAKE_MAKE_PROGRAM}")
set_tests_properties(cmake.rooms PROPERTIES LABELS course
  PASS_REGULAR_EXPRESSION "common/lower/a.hpp includes upper/b.hpp" FAIL_REGULAR_EXPRESSION "b.hpp includes")
