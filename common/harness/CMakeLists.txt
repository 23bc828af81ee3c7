# Calls a solve() and judges it. Whoever links this chooses the runtime, and with it the simulator's hooks.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(doctest|main|unit_test_main)\\.cpp$")
add_library(warpschool_harness STATIC ${sources})
target_link_libraries(warpschool_harness PUBLIC Room::harness warpschool_gpu warpschool_report ${CMAKE_DL_LIBS})

# doctest, with a main() for unit tests. The linker takes that only for a program that has no other.
add_library(warpschool_doctest STATIC doctest.cpp unit_test_main.cpp)
target_link_libraries(warpschool_doctest PUBLIC warpschool_options doctest::doctest)

# The main() of a lesson's runners.
add_library(warpschool_runner STATIC main.cpp)
target_link_libraries(warpschool_runner PUBLIC warpschool_harness warpschool_doctest)

# What only the runners for a GPU have. Nothing in them refers to it, so it is no archive.
add_library(warpschool_on_gpu OBJECT on_gpu/shared_memory_requests.cpp)
target_link_libraries(warpschool_on_gpu PUBLIC warpschool_harness)

# A student's first command waits for this build, so the harness is compiled as one file, in which names in anonymous
# namespaces must differ. It is optimised just enough for its loops over whole arrays.
set_target_properties(warpschool_harness PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(warpschool_harness PRIVATE -O1)
set_source_files_properties(doctest.cpp main.cpp PROPERTIES COMPILE_OPTIONS -O0)
