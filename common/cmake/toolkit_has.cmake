# Sets `result` to whether the toolkit in use has one of its optional libraries, such as cublas.
#
# The library's target is not enough. Where this toolkit lacks the library, CMake settles for that of any other
# toolkit on the machine, and then there is no header to go with it.
function(toolkit_has library header result)
  find_file(found_header ${header} PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
  if(TARGET CUDA::${library} AND found_header)
    set(${result} ON PARENT_SCOPE)
  else()
    set(${result} OFF PARENT_SCOPE)
  endif()
endfunction()
