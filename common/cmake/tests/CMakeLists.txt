# The build's own helpers. Each test is a small project, which passes if CMake can configure it.
add_test(NAME cmake.partial_toolkit COMMAND "${CMAKE_COMMAND}" --fresh -G "${CMAKE_GENERATOR}"
  "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" -S "${CMAKE_CURRENT_SOURCE_DIR}/partial_toolkit" -B partial_toolkit)
set_tests_properties(cmake.partial_toolkit PROPERTIES LABELS course)
