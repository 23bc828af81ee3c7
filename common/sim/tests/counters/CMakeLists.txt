# The counters, against Nsight Compute's on an H100. docs/profiling.md tells how to record those again.

add_simulated_program(counter_patterns "${CMAKE_CURRENT_SOURCE_DIR}/patterns.cu" -lineinfo)
add_simulated_program(counter_hopper_patterns "${CMAKE_CURRENT_SOURCE_DIR}/hopper_patterns.cu" CARD hopper -lineinfo)

add_executable(counter_judge judge.cpp)
target_link_libraries(counter_judge PRIVATE warpschool_report warpschool_doctest)
target_compile_definitions(counter_judge PRIVATE "PATTERNS_PROGRAM=\"$<TARGET_FILE:counter_patterns>\""
                                                 "HOPPER_PATTERNS_PROGRAM=\"$<TARGET_FILE:counter_hopper_patterns>\""
                                                 "RECORDINGS=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
add_dependencies(counter_judge counter_patterns counter_hopper_patterns)
add_test(NAME sim.counters COMMAND counter_judge)
set_tests_properties(sim.counters PROPERTIES LABELS "course;sim")

# Compiled only so that it stays in step; record.py is what uses it.
add_library(simulated_card OBJECT simulated_card.cpp)
target_link_libraries(simulated_card PRIVATE warpsim_options)
