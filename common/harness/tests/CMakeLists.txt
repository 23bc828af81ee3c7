# warpsim_absent comes first, so the hooks do nothing. The simulator then gives only memory and copies, and the
# harness must find each fault by itself, as on a real GPU. The lessons' mistakes test it with the hooks.
add_executable(harness_tests arguments_test.cpp compare_test.cpp float_sum_test.cpp random_test.cpp
  suite_test.cpp trial_test.cpp)
target_link_libraries(harness_tests PRIVATE warpschool_harness warpschool_doctest warpsim_absent warpsim)
target_compile_options(harness_tests PRIVATE -O0)
set_target_properties(harness_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_test(NAME harness COMMAND harness_tests)
set_tests_properties(harness PROPERTIES LABELS course ENVIRONMENT WARPSCHOOL_JOURNAL=/dev/null)
