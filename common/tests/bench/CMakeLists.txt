add_executable(figures_tests figures_test.cpp)
target_link_libraries(figures_tests PRIVATE warpschool_figures warpschool_doctest)
target_compile_options(figures_tests PRIVATE -O0)
add_test(NAME bench.figures COMMAND figures_tests)
set_tests_properties(bench.figures PROPERTIES LABELS course)

# These build and run a real benchmark, so `./warpschool test` leaves them to `.ci/run bench`.
add_executable(racing_tests EXCLUDE_FROM_ALL racing_test.cpp ../cli/main.cpp ../cli/student.cpp)
target_link_libraries(racing_tests PRIVATE warpschool_cli_parts doctest::doctest)
target_compile_definitions(racing_tests PRIVATE "FAKE_DRIVER_DIR=\"${CMAKE_CURRENT_BINARY_DIR}/../cli\"")
add_dependencies(racing_tests course fake_driver)
