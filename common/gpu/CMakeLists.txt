# Header-only. Whoever uses it chooses the runtime: NVIDIA's, or the simulator.
add_library(warpschool_gpu INTERFACE)
target_include_directories(warpschool_gpu SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(warpschool_gpu INTERFACE Room::gpu warpschool_options)
