# Tests of the simulator's parts, linked directly and not through the runtime's C interface.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(sim_unit_tests ${sources})
target_link_libraries(sim_unit_tests PRIVATE warpsim_ptx warpsim_device warpsim_exec warpsim_checkers warpsim_options
                                             warpschool_report warpschool_doctest)
target_compile_options(sim_unit_tests PRIVATE -O1)
target_compile_definitions(sim_unit_tests PRIVATE "FINDINGS_PAGE=\"${PROJECT_SOURCE_DIR}/docs/findings.md\"")

add_test(NAME sim.unit COMMAND sim_unit_tests)
set_tests_properties(sim.unit PROPERTIES LABELS "course;sim" ENVIRONMENT WARPSCHOOL_JOURNAL=/dev/null)

# Compiled only so that it stays in step; running it takes clang's libFuzzer.
add_library(sim_fuzz_parsers OBJECT fuzz_parsers.cpp)
target_link_libraries(sim_fuzz_parsers PRIVATE warpschool_options)
