# Generates what the stand-in for libcudart takes from the toolkit's own headers.

find_path(WARPSIM_RUNTIME_HEADERS cuda_runtime_api.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)

# error_names.inc: each error code with its name.
file(READ "${WARPSIM_RUNTIME_HEADERS}/driver_types.h" header)
string(REGEX MATCHALL "(cudaSuccess|cudaError[A-Za-z0-9]+) += +[0-9]+" errors "${header}")
list(TRANSFORM errors REPLACE "([A-Za-z0-9]+) += +([0-9]+)" "{\\2, \"\\1\"},")
list(JOIN errors "\n" errors)
file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/error_names.inc" CONTENT "${errors}\n" @ONLY)

# lacking.cpp: a refusal for every runtime function.
file(READ "${WARPSIM_RUNTIME_HEADERS}/cuda_runtime_api.h" header)
string(REGEX MATCHALL "CUDARTAPI +cuda[A-Za-z0-9_]+|cuda[A-Za-z0-9]+_v[0-9]" functions "${header}")
list(TRANSFORM functions REPLACE "CUDARTAPI +" "")
write_refusals(refuse_runtime_call ${functions})
