# The simulator. Files are found by glob, so a new instruction or checker is one new file.

include(CheckCXXSourceRuns)
check_cxx_source_runs([[int main() { return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                                              __builtin_cpu_supports("bmi2")); }]] WARPSIM_HOST_HAS_AVX2)
option(WARPSIM_AVX2 "Run a warp's lanes with AVX2; the library then needs a processor that has it"
       ${WARPSIM_HOST_HAS_AVX2})

add_library(warpsim_options INTERFACE)
target_link_libraries(warpsim_options INTERFACE warpschool_options fmt::fmt)
# Each simulated instruction must round exactly once, in the mode that it asks for.
target_compile_options(warpsim_options INTERFACE -ffp-contract=off -frounding-math -fno-math-errno
                       -fno-semantic-interposition "$<$<BOOL:${WARPSIM_AVX2}>:-mavx2;-mfma;-mbmi;-mbmi2;-mpopcnt>")

# One object library for each folder, its files compiled together: a student's first command waits for this.
# Names in anonymous namespaces must therefore differ within a folder. A twin that is never built tells
# editors how to compile each file alone.
function(add_simulator_part folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(warpsim_${folder} OBJECT ${sources})
  add_library(warpsim_${folder}_by_file OBJECT EXCLUDE_FROM_ALL ${sources})
  set_target_properties(warpsim_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 )
  target_compile_options(warpsim_${folder} PRIVATE "$<$<NOT:$<CONFIG:Debug>>:${ARGN}>")
  target_link_libraries(warpsim_${folder} PRIVATE warpsim_options)
  target_link_libraries(warpsim_${folder}_by_file PRIVATE warpsim_options)
endfunction()

# -O3 would take twice as long to compile. The lane loops only need its vectoriser.
set(for_lane_loops -O2 "$<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>")
add_simulator_part(instructions ${for_lane_loops})
add_simulator_part(device ${for_lane_loops})
add_simulator_part(exec ${for_lane_loops})
add_simulator_part(sync ${for_lane_loops})
add_simulator_part(checkers ${for_lane_loops})
add_simulator_part(cudart -O1)
add_simulator_part(ptx -O1)
add_simulator_part(queue -O1)
add_simulator_part(observers ${for_lane_loops})

include(cudart/from_headers.cmake)
target_include_directories(warpsim_options SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS} "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(warpsim_options INTERFACE "WARPSIM_ADDR2LINE=\"${CMAKE_ADDR2LINE}\"")

# The stand-in for libcudart. Build a program with `-cudart none` and link it to this.
add_library(warpsim SHARED "${CMAKE_CURRENT_BINARY_DIR}/lacking.cpp")
target_link_libraries(warpsim PRIVATE warpsim_ptx warpsim_device warpsim_exec warpsim_sync warpsim_queue warpsim_instructions warpsim_checkers
                                      warpsim_cudart warpsim_observers warpschool_report ${CMAKE_DL_LIBS})
target_link_libraries(warpsim INTERFACE fmt::fmt)  # conda-forge's linker does not follow a library's own path.
target_include_directories(warpsim INTERFACE "${PROJECT_SOURCE_DIR}/common")
target_include_directories(warpsim SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_link_options(warpsim PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cudart/exports.map"
                                    LINKER:--no-undefined)
set_target_properties(warpsim PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_library(warpsim_absent STATIC absent.cpp)
target_link_libraries(warpsim_absent PUBLIC warpschool_options)

if(WARPSCHOOL_IS_WHOLE)
  add_subdirectory(tests)
endif()
