# Calls a solve() and judges it. Whoever links this chooses the runtime, and with it the simulator's hooks.
add_library(warpschool_harness STATIC
  arguments.cpp compare.cpp gpu_errors.cpp guarded_buffer.cpp loader.cpp patterns.cpp random.cpp suite.cpp
  trial.cpp values.cpp)
target_link_libraries(warpschool_harness PUBLIC warpschool_gpu warpschool_report ${CMAKE_DL_LIBS})

# The main() of a lesson's runners.
add_library(warpschool_runner STATIC doctest.cpp main.cpp)
target_link_libraries(warpschool_runner PUBLIC warpschool_harness doctest::doctest)

# A student's first command waits for this build, so only the loops over whole arrays are optimised.
set_source_files_properties(arguments.cpp doctest.cpp gpu_errors.cpp loader.cpp main.cpp suite.cpp trial.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(compare.cpp patterns.cpp PROPERTIES COMPILE_OPTIONS -O1)
