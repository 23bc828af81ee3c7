# Tests the whole programs that the lessons' texts quote, lessons/NN_name/examples/FILE.cu.
#
#   NN_name.examples.FILE   runs on the simulator, with no finding, and exits with 0. One that calls cuBLAS
#                           needs that library's headers.

file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lessons/*/examples/*.cu")
foreach(example IN LISTS examples)
  string(REGEX REPLACE ".*/([^/]+)/examples/([^/]+)\\.cu$" "\\1.examples.\\2" name "${example}")
  file(STRINGS "${example}" calls_cublas REGEX "#include <cublas_v2.h>")
  if(calls_cublas AND NOT WARPSCHOOL_HAS_CUBLAS)
    continue()
  endif()
  add_test(NAME ${name} COMMAND "${PROJECT_BINARY_DIR}/bin/warpschool" sim "${example}")
  set_tests_properties(${name} PROPERTIES LABELS course)
endforeach()
