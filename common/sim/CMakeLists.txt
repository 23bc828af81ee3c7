# The simulator. Files are found by glob, so a new instruction or checker is one new file.

include(CheckCXXSourceRuns)
check_cxx_source_runs([[int main() { return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                                              __builtin_cpu_supports("bmi2")); }]] WARPSIM_HOST_HAS_AVX2)
option(WARPSIM_AVX2 "Run a warp's lanes with AVX2; the library then needs a processor that has it"
       ${WARPSIM_HOST_HAS_AVX2})

add_library(warpsim_options INTERFACE)
target_link_libraries(warpsim_options INTERFACE warpschool_options fmt::fmt)
# Each simulated instruction must round exactly once. -frounding-math would keep `fma` from becoming vector code, and is
# not needed: an operation in another mode loads its operands, and stores its result, between two calls of fesetround.
target_compile_options(warpsim_options INTERFACE -ffp-contract=off -fno-math-errno
                       -fno-semantic-interposition "$<$<BOOL:${WARPSIM_AVX2}>:-mavx2;-mfma;-mbmi;-mbmi2;-mpopcnt>")

include(write_refusals.cmake)
include(cudart/from_headers.cmake)
include(cudart/per_thread.cmake)
target_include_directories(warpsim_options SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS} "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(warpsim_options INTERFACE "WARPSIM_ADDR2LINE=\"${CMAKE_ADDR2LINE}\"")

# The stand-in for libcudart. Build a program with `-cudart none` and link it to this.
add_library(warpsim SHARED "${CMAKE_CURRENT_BINARY_DIR}/lacking.cpp")
target_link_libraries(warpsim PRIVATE warpschool_report ${CMAKE_DL_LIBS} Threads::Threads)
target_link_libraries(warpsim INTERFACE fmt::fmt elfutils::dw)  # conda-forge's linker does not follow a library's own path.
target_include_directories(warpsim INTERFACE "${PROJECT_SOURCE_DIR}/common")
target_include_directories(warpsim SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_link_options(warpsim PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cudart/exports.map"
                                    LINKER:--no-undefined LINKER:-Bsymbolic-functions)
set_property(TARGET warpsim APPEND PROPERTY LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/cudart/exports.map")
set_target_properties(warpsim PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# add_simulator_room(FOLDER [USES ROOM...] FLAGS FLAG... | BUILT_WITH FOLDER): a room of the simulator, and the rooms
# that it may include.
#
# A student's first command waits for this build. So a room's files are compiled together, and with those of the room that
# BUILT_WITH names. Names in anonymous namespaces must differ among them. A twin that is never built tells editors how to
# compile each file alone.
function(add_simulator_room folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BUILT_WITH" "USES;FLAGS")
  add_room(sim/${folder} USES ${arg_USES})
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(warpsim_${folder}_by_file OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(warpsim_${folder}_by_file PRIVATE warpsim_options)
  if(arg_BUILT_WITH)
    target_sources(warpsim_${arg_BUILT_WITH} PRIVATE ${sources})
    target_link_libraries(warpsim_${arg_BUILT_WITH} PRIVATE Room::sim_${folder})
    return()
  endif()
  add_library(warpsim_${folder} OBJECT ${sources})
  set_target_properties(warpsim_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(warpsim_${folder} PRIVATE "$<$<NOT:$<CONFIG:Debug>>:${arg_FLAGS}>")
  target_link_libraries(warpsim_${folder} PRIVATE warpsim_options Room::sim_${folder})
  target_link_libraries(warpsim PRIVATE warpsim_${folder})
endfunction()

# -O3 would take twice as long to compile. The lane loops only need its vectoriser.
set(for_lane_loops -O2 "$<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>")
add_simulator_room(ptx FLAGS -O1)
target_link_libraries(warpsim_ptx PUBLIC elfutils::dw)
target_link_libraries(warpsim_ptx_by_file PRIVATE elfutils::dw)
add_simulator_room(device FLAGS ${for_lane_loops})
add_simulator_room(sync USES sim/device BUILT_WITH device)
add_simulator_room(exec USES report sim/ptx sim/device FLAGS ${for_lane_loops})
add_simulator_room(instructions USES sim/ptx sim/device sim/exec FLAGS ${for_lane_loops})
add_simulator_room(queue USES report sim/ptx sim/device sim/sync sim/exec FLAGS -O1)
add_simulator_room(checkers USES report sim/device sim/sync FLAGS ${for_lane_loops})
add_simulator_room(observers USES report sim/hooks.h sim/device sim/exec sim/checkers BUILT_WITH checkers)
add_simulator_room(host USES report sim/ptx sim/device sim/exec sim/queue sim/checkers sim/observers BUILT_WITH queue)
# Together, the three take nearly all of an autograder's 768 MB to compile. Apart, they take a quarter longer.
if(WARPSCHOOL_IS_WHOLE OR SKBUILD)
  set(how BUILT_WITH queue)
else()
  set(how FLAGS -O1)
endif()
add_simulator_room(cudart ${how} USES report sim/hooks.h sim/device sim/exec sim/queue sim/host)

if(WARPSCHOOL_HAS_CUBLAS)
  add_subdirectory(cublas)
endif()

add_library(warpsim_absent STATIC absent.cpp)
target_link_libraries(warpsim_absent PUBLIC warpschool_options)

if(WARPSCHOOL_IS_WHOLE)
  add_subdirectory(tests)
endif()
