# End-to-end tests: each runs the real program, with the real nvcc, in a workspace of its own.

# Stands in for NVIDIA's driver, so that the way to the GPU can be tested without one.
add_library(fake_driver SHARED fake_gpu/driver.cpp)
target_link_libraries(fake_driver PRIVATE warpschool_options)
target_include_directories(fake_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
set_target_properties(fake_driver PROPERTIES PREFIX "" OUTPUT_NAME libcuda SUFFIX .so.1)

file(GLOB suites CONFIGURE_DEPENDS *_test.cpp)
add_executable(cli_tests student.cpp ${suites})
target_link_libraries(cli_tests PRIVATE warpschool_cli_parts warpschool_doctest)
# Nearly all of a suite's time in the compiler and in clang-tidy goes on the JSON library, so they are compiled as one
# file. Names in anonymous namespaces must therefore differ.
set_target_properties(cli_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(cli_tests PRIVATE "FAKE_DRIVER_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"")
add_dependencies(cli_tests course fake_driver)

# These build and run a real benchmark, so `./warpschool test` leaves them to `.ci/run bench`.
add_executable(timing_tests EXCLUDE_FROM_ALL bench_timing.cpp student.cpp)
target_link_libraries(timing_tests PRIVATE warpschool_cli_parts warpschool_doctest)
target_compile_definitions(timing_tests PRIVATE "FAKE_DRIVER_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"")
add_dependencies(timing_tests course fake_driver)

# One ctest test for each file.
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REGEX REPLACE "_test$" "" topic ${name})
  add_test(NAME cli.${topic} COMMAND cli_tests "--source-file=*/${name}.cpp")
  set_tests_properties(cli.${topic} PROPERTIES LABELS "course;cli" FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()
# It takes a runner out of the build folder, which the other tests share.
set_tests_properties(cli.runners PROPERTIES RUN_SERIAL ON)

# In Linux's legacy layout, the host's memory lies among the simulator's device addresses. Containers may forbid it.
execute_process(COMMAND setarch --addr-compat-layout true RESULT_VARIABLE setarch_status OUTPUT_QUIET ERROR_QUIET)
if(setarch_status EQUAL 0)
  add_test(NAME cli.legacy_layout
    COMMAND setarch --addr-compat-layout $<TARGET_FILE:warpschool_cli> check 00 --solution --backend sim)
  set_tests_properties(cli.legacy_layout PROPERTIES LABELS "course;cli")
endif()
