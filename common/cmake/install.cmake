# `cmake --install` and CPack. common/support/places.hpp relies on this layout, in which no path is absolute.
include(CMakePackageConfigHelpers)

set(programs lib/warpschool)
set(course share/warpschool)

get_property(runners GLOBAL PROPERTY WARPSCHOOL_RUNNERS)
# The launcher builds only the runners that have been used, but an installed copy cannot build any.
list(TRANSFORM runners PREPEND runners/ OUTPUT_VARIABLE built_on_demand)
set(libraries warpsim)
if(WARPSCHOOL_HAS_CUBLAS)
  list(APPEND built_on_demand lib/libwarpsim_cublas.so)
  list(APPEND libraries warpsim_cublas)
endif()
install(CODE "set(build_dir [[${PROJECT_BINARY_DIR}]])\nset(built_on_demand ${built_on_demand})")
install(CODE [[
  foreach(file IN LISTS built_on_demand)
    if(NOT EXISTS "${build_dir}/${file}.ready")
      execute_process(COMMAND flock "${build_dir}/build.lock" "${CMAKE_COMMAND}" --build "${build_dir}" --target course
                      COMMAND_ERROR_IS_FATAL ANY)
      break()
    endif()
  endforeach()
]])
install(TARGETS warpschool_cli DESTINATION ${programs}/bin)
install(TARGETS ${runners} DESTINATION ${programs}/runners)
install(TARGETS ${libraries} DESTINATION ${programs}/lib)

# Each program looks for libraries beside itself first, even in the build folder, which `init` copies from.
set_property(TARGET warpschool_cli ${libraries} ${runners} PROPERTY BUILD_RPATH "$ORIGIN/../lib;$ORIGIN/../lib/bundled")
set_property(TARGET warpschool_cli ${libraries} ${runners} PROPERTY INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/../lib/bundled")
set_property(TARGET warpschool_cli ${libraries} ${runners} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)

# fmt is the one shared library that a machine with nvcc and g++ may lack, so it goes along.
get_target_property(fmt_type fmt::fmt TYPE)
if(fmt_type STREQUAL "SHARED_LIBRARY")
  set(fmt_copy "${PROJECT_BINARY_DIR}/lib/bundled/$<TARGET_SONAME_FILE_NAME:fmt::fmt>")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/bundled")
  add_custom_command(OUTPUT fmt_is_copied DEPENDS "$<TARGET_FILE:fmt::fmt>" VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:fmt::fmt>" "${fmt_copy}"
    COMMAND "${CMAKE_COMMAND}" -E touch fmt_is_copied)
  add_custom_target(copy_of_fmt DEPENDS fmt_is_copied)
  add_dependencies(warpschool_cli copy_of_fmt)
  install(FILES "${fmt_copy}" DESTINATION ${programs}/lib/bundled)
endif()

file(CREATE_LINK ../${programs}/bin/warpschool "${PROJECT_BINARY_DIR}/install_link" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/install_link" DESTINATION bin RENAME warpschool)

# All the sources, since an autograder is built from them.
install(DIRECTORY common docs lessons solutions DESTINATION ${course} USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES CMakeLists.txt environment.yml LICENSE README.md DESTINATION ${course})
install(FILES exercises/README.md DESTINATION ${course}/exercises)
install(PROGRAMS warpschool DESTINATION ${course})

configure_package_config_file(common/cmake/WarpschoolConfig.cmake.in WarpschoolConfig.cmake
  INSTALL_DESTINATION lib/cmake/Warpschool PATH_VARS programs course)
install(FILES "${PROJECT_BINARY_DIR}/WarpschoolConfig.cmake" DESTINATION lib/cmake/Warpschool)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME warpschool-cuda${CUDAToolkit_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)
