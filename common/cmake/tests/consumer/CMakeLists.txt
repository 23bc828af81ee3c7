# Another project, which takes DeviceBuffer from the course and runs its tests on the simulator.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX CUDA)

if(WARPSCHOOL_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Warpschool GIT_REPOSITORY "${WARPSCHOOL_REPOSITORY}" GIT_TAG HEAD)
  FetchContent_MakeAvailable(Warpschool)
else()
  find_package(Warpschool REQUIRED)
endif()

foreach(program IN ITEMS fill_test released_names)
  add_executable(${program} ${program}.cu)
  target_compile_options(${program} PRIVATE -std=c++20)
  target_link_libraries(${program} PRIVATE Warpschool::gpu)
  warpschool_simulate(${program})
endforeach()

enable_testing()
add_test(NAME right COMMAND fill_test)
add_test(NAME released_names COMMAND released_names)
add_test(NAME overrun COMMAND fill_test overrun)
set_tests_properties(overrun PROPERTIES PASS_REGULAR_EXPRESSION "write past the end.*thread 10 of block 0")
