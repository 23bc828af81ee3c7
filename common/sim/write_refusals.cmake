# write_refusals(REFUSER FUNCTION...): writes lacking.cpp, with a weak definition of each FUNCTION that calls REFUSER
# with its name. Those that the simulator implements take their place, and a program that only mentions one of the others
# still links and runs.
function(write_refusals refuser)
  set(text "extern \"C\" {\nint ${refuser}(const char* name);\n")
  list(REMOVE_DUPLICATES ARGN)
  foreach(name IN LISTS ARGN)
    string(APPEND text "[[gnu::weak]] int ${name}() { return ${refuser}(\"${name}\"); }\n")
  endforeach()
  file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/lacking.cpp" CONTENT "${text}}\n" @ONLY)
endfunction()
