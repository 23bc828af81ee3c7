# The simulator's tests. They carry the label `sim`, under which CI also runs them with sanitizers.

# Makes a program of SOURCE that runs on the simulator, with any nvcc flags that follow.
function(add_simulated_program name source)
  # Only PTX: the simulator needs no machine code, and for Thrust that would double the wait.
  add_custom_command(OUTPUT ${name}.o DEPFILE ${name}.d DEPENDS "${source}" VERBATIM
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CUDA_HOST_COMPILER}" -std=c++20 -arch=compute_75
            --no-compress -Xcompiler -fPIC ${ARGN} -MMD -MF ${name}.d -c "${source}" -o ${name}.o)
  add_executable(${name} ${name}.o)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE warpschool_options warpsim)
endfunction()

# The tests spend their time in the simulator, so their own code is built for a short wait.
add_compile_options(-O0)

add_subdirectory(counters)
add_subdirectory(differential)
add_subdirectory(scenarios)
add_subdirectory(shapes)
add_subdirectory(unit)

# This one has no label `sim`: a sanitizer takes memory of its own.
add_simulated_program(sim_memory_use "${CMAKE_CURRENT_SOURCE_DIR}/memory_use.cu")
add_test(NAME sim.memory_use.array COMMAND sim_memory_use)
add_test(NAME sim.memory_use.streams COMMAND sim_memory_use streams)
set_tests_properties(sim.memory_use.array sim.memory_use.streams PROPERTIES LABELS course ENVIRONMENT WARPSIM_THREADS=2)
