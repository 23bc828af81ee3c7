# The simulator's tests. All carry the label `sim`, under which CI also runs them with sanitizers.

add_subdirectory(unit)
add_subdirectory(scenarios)
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/differential/CMakeLists.txt")
  add_subdirectory(differential)
endif()
