# Each .cu file here becomes two programs, one optimised and one with -G, and judge.cpp runs their scenarios.

add_library(scenario_main OBJECT scenario.cpp)
target_link_libraries(scenario_main PUBLIC warpschool_options warpsim)

add_executable(scenario_judge judge.cpp)
target_link_libraries(scenario_judge PRIVATE warpschool_report warpschool_doctest)

set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++20 --no-compress -g "-I${PROJECT_SOURCE_DIR}/common"
    -Xcompiler -fPIC)
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND nvcc -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
endif()

function(add_scenarios source build flag)
  cmake_path(GET source STEM stem)
  set(name ${stem}_${build})
  # Only PTX: the simulator needs no machine code, and for Thrust that would double the wait.
  add_custom_command(OUTPUT ${name}.o DEPFILE ${name}.d DEPENDS "${source}" VERBATIM
    COMMAND ${nvcc} -arch=compute_75 ${flag} -MMD -MF ${name}.d -c "${source}" -o ${name}.o)
  add_executable(${name} ${name}.o)
  target_link_libraries(${name} PRIVATE scenario_main)
  add_test(NAME sim.${stem}.${build} COMMAND scenario_judge)
  set_tests_properties(sim.${stem}.${build} PROPERTIES LABELS "course;sim"
    ENVIRONMENT "SCENARIO_PROGRAM=$<TARGET_FILE:${name}>;SCENARIO_SOURCE=${source}")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cu)
foreach(source IN LISTS sources)
  add_scenarios("${source}" optimised -lineinfo)
  add_scenarios("${source}" debug -G)
endforeach()
