# The command line. A new file in commands/ is a new command: there is no list to add it to.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpschool_cli ${sources})
set_target_properties(warpschool_cli PROPERTIES
  OUTPUT_NAME warpschool RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(warpschool_cli PRIVATE warpschool_report CLI11::CLI11 Threads::Threads ${CMAKE_DL_LIBS})

# Only the driver's header: the driver itself is loaded when the program runs, if there is one.
target_include_directories(warpschool_cli SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

# It spends its life waiting for nvcc, so optimising it would only lengthen a student's first build.
target_compile_options(warpschool_cli PRIVATE -O0)

if(WARPSCHOOL_SANITIZE)
  set(sanitized true)
else()
  set(sanitized false)
endif()
configure_file(config.hpp.in generated/cli/config.hpp @ONLY)
target_include_directories(warpschool_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
