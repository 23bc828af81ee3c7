# Puts the .cu files into compile_commands.json, for editors. The command line compiles them itself when it
# checks them, so this target is never built. The .clangd file turns nvcc's flags into clang's.

file(GLOB_RECURSE course_files CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/lessons/*.cu" "${PROJECT_SOURCE_DIR}/solutions/*.cu")
file(GLOB student_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/exercises/[0-9][0-9]_*.cu")

add_library(for_editors OBJECT EXCLUDE_FROM_ALL ${course_files} ${student_files})
target_include_directories(for_editors PRIVATE
  "${PROJECT_SOURCE_DIR}/common" "${PROJECT_SOURCE_DIR}/common/check/include" "${CMAKE_CURRENT_LIST_DIR}/clang_cuda")
target_compile_options(for_editors PRIVATE "SHELL:-include nvcc_builtins.h")
# nvcc finds these by itself, but an editor does not.
foreach(folder IN LISTS CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES)
  target_compile_options(for_editors PRIVATE "-I${folder}" "-I${folder}/cccl")
endforeach()

# A unity build has one entry for many C++ files. This target, which is never built either, gives each its own.
file(GLOB unity_files common/*/*.cpp common/cli/commands/*.cpp common/cli/output/*.cpp)
list(FILTER unity_files EXCLUDE REGEX "/(bench|sim)/[^/]+$")
list(APPEND unity_files common/bench/time_lessons.cpp)
add_library(unity_files_for_editors OBJECT EXCLUDE_FROM_ALL ${unity_files})
target_link_libraries(unity_files_for_editors PRIVATE warpschool_cli_parts warpschool_runner)
