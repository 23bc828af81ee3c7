# Generates per_thread_entries.inc from the toolkit's header.
#
# Under `--default-stream per-thread` that header renames each function that takes a stream, or uses the default one,
# to NAME_ptsz or NAME_ptds. Each of those calls the ordinary function, with another meaning for the null stream.

file(READ "${WARPSIM_RUNTIME_HEADERS}/cuda_runtime_api.h" header)
string(REGEX MATCHALL "#define +cuda[A-Za-z0-9_]+ +__CUDART_API_PT[A-Z]+\\([A-Za-z0-9_]+\\)" renamings "${header}")
set(entries "")
set(defined "")
foreach(renaming IN LISTS renamings)
  string(REGEX MATCH "(cuda[A-Za-z0-9_]+) +__CUDART_API_([A-Z]+)\\(([A-Za-z0-9_]+)" _ "${renaming}")
  set(ordinary ${CMAKE_MATCH_1})
  string(TOLOWER ${CMAKE_MATCH_2} suffix)
  set(renamed ${CMAKE_MATCH_3}_${suffix})
  if(renamed IN_LIST defined OR NOT header MATCHES "CUDARTAPI +${ordinary} *\\(([^;]*)\\) *;")
    continue()
  endif()
  list(APPEND defined ${renamed})
  string(REGEX REPLACE "__dv\\([^)]*\\)" "" parameters "${CMAKE_MATCH_1}")
  string(REGEX REPLACE "[^,]*[^A-Za-z0-9_,]([A-Za-z0-9_]+)[ \n]*," "\\1," arguments "${parameters},")
  string(REGEX REPLACE ",$" "" arguments "${arguments}")
  string(APPEND entries "cudaError_t ${renamed}(${parameters}) {\n"
         "  const PerThreadDefault scope;\n  return ${ordinary}(${arguments});\n}\n")
endforeach()
file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/per_thread_entries.inc" CONTENT "${entries}" @ONLY)
