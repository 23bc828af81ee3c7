add_executable(gpu_tests gpu_test.cpp)
target_link_libraries(gpu_tests PRIVATE warpschool_gpu warpschool_doctest warpsim)

# Some calls fail on purpose. With a journal, the simulator's findings on them do not change the exit status.
add_test(NAME gpu COMMAND gpu_tests)
set_tests_properties(gpu PROPERTIES LABELS course ENVIRONMENT WARPSCHOOL_JOURNAL=/dev/null)

add_test(NAME gpu.reductions
  COMMAND "${PROJECT_BINARY_DIR}/bin/warpschool" sim "${CMAKE_CURRENT_SOURCE_DIR}/reductions_test.cu")
set_tests_properties(gpu.reductions PROPERTIES LABELS course)
