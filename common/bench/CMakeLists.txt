# Results as data, tables and charts. The command line links this, and it needs no GPU.
add_library(warpschool_figures STATIC chart.cpp figures.cpp tables.cpp)
target_link_libraries(warpschool_figures PUBLIC warpschool_options PRIVATE warpschool_report)
# A student's first command waits for it, so it is compiled as one file, and not optimised.
set_target_properties(warpschool_figures PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(warpschool_figures PRIVATE -O0)

# The rest is built only on request: by `./warpschool bench`, or as the target `benchmarks`.
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  return()
endif()

# CUB tunes itself for the GPU that it is compiled for, so `bench` sets this to the one that is there.
set(WARPSCHOOL_BENCH_ARCHITECTURE 75 CACHE STRING "What the benchmarks are built for")
set(CMAKE_CUDA_ARCHITECTURES ${WARPSCHOOL_BENCH_ARCHITECTURE})
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)  # The answers that a benchmark loads must find the same runtime.

add_library(warpschool_bench OBJECT EXCLUDE_FROM_ALL blocking_streams.cpp main.cpp measure.cpp timer.cu)
target_link_libraries(warpschool_bench PUBLIC
  warpschool_figures warpschool_gpu benchmark::benchmark fmt::fmt CUDA::cudart ${CMAKE_DL_LIBS})
# Uncompressed, the kernels can also run on the simulator, which is how the tests reach them.
target_compile_options(warpschool_bench PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--no-compress>")

add_library(warpschool_peers STATIC EXCLUDE_FROM_ALL cublas_peers.cpp cudnn_peers.cpp cusparse_peers.cpp)
target_link_libraries(warpschool_peers PUBLIC warpschool_gpu)
foreach(library IN ITEMS cublas cusparse)
  string(TOUPPER ${library} name)
  if(WARPSCHOOL_HAS_${name})
    target_link_libraries(warpschool_peers PRIVATE CUDA::${library})
    target_compile_definitions(warpschool_peers PRIVATE WARPSCHOOL_HAS_${name})
  endif()
endforeach()
find_path(CUDNN_INCLUDE_DIR cudnn.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
find_library(CUDNN_LIBRARY cudnn HINTS "${CUDAToolkit_LIBRARY_DIR}")
if(CUDNN_INCLUDE_DIR AND CUDNN_LIBRARY)
  target_include_directories(warpschool_peers SYSTEM PRIVATE "${CUDNN_INCLUDE_DIR}")
  target_link_libraries(warpschool_peers PRIVATE "${CUDNN_LIBRARY}")
  target_compile_definitions(warpschool_peers PRIVATE WARPSCHOOL_HAS_CUDNN)
endif()

# One program for each lesson that has a bench.cu.
add_custom_target(benchmarks)
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lessons/*/bench.cu")
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME lesson)
  add_executable(${lesson}_bench EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(${lesson}_bench PRIVATE warpschool_bench warpschool_peers)
  set_target_properties(${lesson}_bench PROPERTIES
    ENABLE_EXPORTS ON  # For blocking_streams.cpp.
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/runners")
  add_dependencies(benchmarks ${lesson}_bench)
endforeach()
