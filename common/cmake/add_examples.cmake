# Tests the whole programs that the lessons' texts quote, lessons/NN_name/examples/FILE.cu.
#
#   NN_name.examples.FILE   runs on the simulator, with no finding, and exits with 0. One that calls cuBLAS
#                           cannot, so it is compiled and linked, where cuBLAS is installed.

file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lessons/*/examples/*.cu")
foreach(example IN LISTS examples)
  string(REGEX REPLACE ".*/([^/]+)/examples/([^/]+)\\.cu$" "\\1.examples.\\2" name "${example}")
  file(STRINGS "${example}" calls_cublas REGEX "#include <cublas_v2.h>")
  if(NOT calls_cublas)
    add_test(NAME ${name} COMMAND "${PROJECT_BINARY_DIR}/bin/warpschool" sim "${example}")
  elseif(WARPSCHOOL_HAS_CUBLAS)
    add_test(NAME ${name} COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}"
      "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin;${CMAKE_CUDA_HOST_COMPILER}>" -std=c++20 -arch=sm_75
      -Werror all-warnings "-I${PROJECT_SOURCE_DIR}/common" "${example}" "-L${CUDAToolkit_LIBRARY_DIR}" -lcublas
      -o "${CMAKE_CURRENT_BINARY_DIR}/${name}" COMMAND_EXPAND_LISTS)
  else()
    continue()
  endif()
  set_tests_properties(${name} PROPERTIES LABELS course)
endforeach()
