# Each folder here tests one part of common/. The simulator keeps its tests beside itself.
file(GLOB test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(test_list IN LISTS test_lists)
  cmake_path(GET test_list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
