# The guides' code. The Python files here, which test the site, are for `.ci/run browser`.

set(guides_folder "${PROJECT_SOURCE_DIR}/docs/guides")
file(GLOB guides CONFIGURE_DEPENDS "${guides_folder}/*.md")
foreach(guide IN LISTS guides)
  file(STRINGS "${guide}" blocks REGEX "^```(cpp|cmake|console)$")
  if(blocks)
    cmake_path(GET guide STEM name)
    add_test(NAME guides.${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check_guide.sh" "${guide}"
      "$<TARGET_FILE:warpschool_cli>" "${CUDAToolkit_NVCC_EXECUTABLE}" "${CMAKE_CUDA_HOST_COMPILER}")
    set_tests_properties(guides.${name} PROPERTIES LABELS "course;guides")
  endif()
endforeach()

# These two need a GPU to run, so they are only built.
add_subdirectory("${guides_folder}/code/several_files" several_files)
if(WARPSCHOOL_HAS_CUBLAS)
  add_executable(cublas_dot "${guides_folder}/code/cublas_dot.cu")
  target_link_libraries(cublas_dot PRIVATE CUDA::cublas)
  target_include_directories(cublas_dot PRIVATE "${PROJECT_SOURCE_DIR}/common")
endif()
