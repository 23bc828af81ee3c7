# Gathers in the build folder's harness/ what the test.cpp of a lesson from outside the course is compiled and linked
# with, so that an installed copy can do it with g++ alone: see common/check/external_runners.cpp.

set(folder "${PROJECT_BINARY_DIR}/harness")
set(archives warpschool_runner warpschool_harness warpschool_report warpschool_doctest warpsim_absent)
list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
get_target_property(doctest_folders doctest::doctest INTERFACE_INCLUDE_DIRECTORIES)
find_file(doctest_header doctest/doctest.h HINTS ${doctest_folders} NO_CACHE REQUIRED)

foreach(backend IN ITEMS sim gpu)
  list(TRANSFORM runner_links_${backend} REPLACE "^warpschool_on_gpu$" "-l:on_gpu.o" OUTPUT_VARIABLE words)
  list(TRANSFORM words REPLACE "^CUDA::cudart$" "-l:libcudart.so.${CUDAToolkit_VERSION_MAJOR}")
  list(TRANSFORM words PREPEND -l REGEX "^[^-]")
  list(JOIN words " " words)
  file(CONFIGURE OUTPUT "${folder}/${backend}.rsp" CONTENT "${words} -l:libfmt -ldl -pthread\n")
endforeach()

# fmt may be a static library or a shared one, which the linker tells by its content.
add_custom_command(OUTPUT harness_is_gathered VERBATIM
  DEPENDS ${archives} warpschool_on_gpu "$<TARGET_OBJECTS:warpschool_on_gpu>" "$<TARGET_FILE:fmt::fmt>" "${doctest_header}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}/doctest"
  COMMAND "${CMAKE_COMMAND}" -E copy ${files} "${folder}"
  COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_OBJECTS:warpschool_on_gpu>" "${folder}/on_gpu.o"
  COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:fmt::fmt>" "${folder}/libfmt"
  COMMAND "${CMAKE_COMMAND}" -E copy "${doctest_header}" "${folder}/doctest"
  COMMAND "${CMAKE_COMMAND}" -E touch harness_is_gathered)
add_custom_target(harness_libraries ALL DEPENDS harness_is_gathered)
