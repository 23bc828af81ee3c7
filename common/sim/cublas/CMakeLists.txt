# The stand-in for cuBLAS. It is a library of its own so that only those who call cuBLAS wait for it to be built, or need
# its headers: see common/check/runners.hpp.

# lacking.cpp: a refusal for every function of cuBLAS.
find_file(header_file cublas_api.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE NO_CMAKE_FIND_ROOT_PATH
          REQUIRED)
file(READ "${header_file}" header)
string(REGEX MATCHALL "CUBLASWINAPI[ \n]+cublas[A-Za-z0-9_]+" functions "${header}")
list(TRANSFORM functions REPLACE "CUBLASWINAPI[ \n]+" "")
write_refusals(refuse_cublas_call ${functions})
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/lacking.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -O0)

add_room(sim/cublas USES report sim/device sim/queue sim/checkers sim/host)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpsim_cublas_by_file OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(warpsim_cublas_by_file PRIVATE warpsim_options)

add_library(warpsim_cublas SHARED ${sources} "${CMAKE_CURRENT_BINARY_DIR}/lacking.cpp")
target_compile_options(warpsim_cublas PRIVATE "$<$<NOT:$<CONFIG:Debug>>:${for_lane_loops}>")
target_link_libraries(warpsim_cublas PUBLIC warpsim PRIVATE warpsim_options warpschool_report Room::sim_cublas)
target_link_options(warpsim_cublas PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                                           LINKER:--no-undefined)
set_target_properties(warpsim_cublas PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
# The command line builds the library if this file is missing. The library itself exists before the linker has finished.
add_custom_command(TARGET warpsim_cublas POST_BUILD VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E touch "$<TARGET_FILE:warpsim_cublas>.ready")
