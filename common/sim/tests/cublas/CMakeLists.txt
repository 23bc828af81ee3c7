# Calls of cuBLAS need no kernel, so these are plain C++.

foreach(name IN ITEMS scenarios transcript)
  add_executable(cublas_${name} ${name}.cpp)
  target_compile_options(cublas_${name} PRIVATE -gdwarf-4)
  target_link_libraries(cublas_${name} PRIVATE warpschool_options warpsim_cublas)
endforeach()
target_link_libraries(cublas_scenarios PRIVATE scenario_main)

add_test(NAME sim.cublas COMMAND scenario_judge)
set_tests_properties(sim.cublas PROPERTIES ENVIRONMENT
  "SCENARIO_PROGRAM=$<TARGET_FILE:cublas_scenarios>;SCENARIO_SOURCE=${CMAKE_CURRENT_SOURCE_DIR}/scenarios.cpp")
add_test(NAME sim.differential.cublas COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:cublas_transcript>"
  "-DRECORDING=${CMAKE_CURRENT_SOURCE_DIR}/transcript.txt" -P "${PROJECT_SOURCE_DIR}/common/sim/tests/differential/compare.cmake")
set_tests_properties(sim.cublas sim.differential.cublas PROPERTIES LABELS "course;sim")
