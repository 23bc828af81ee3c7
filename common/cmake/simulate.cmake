# architecture_of(OUTPUT [CARD]): sets OUTPUT to what nvcc builds for one of the simulator's cards, such as 80.
function(architecture_of output)
  set(of_ 75)
  set(of_turing 75)
  set(of_ampere 80)
  set(of_hopper 90a)
  if(NOT DEFINED of_${ARGN})
    message(FATAL_ERROR "The simulator has no card '${ARGN}'. It has turing, ampere and hopper.")
  endif()
  set(${output} ${of_${ARGN}} PARENT_SCOPE)
endfunction()

# warpschool_simulate(TARGET [CARD]): makes a CUDA executable run on the simulator, where a finding fails it. If it
# is built for a card, run it with that name in WARPSIM_CARD.
function(warpschool_simulate target)
  architecture_of(architecture ${ARGN})
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES ${architecture} CUDA_RUNTIME_LIBRARY None)
  # The simulator reads the PTX as text, and findings need lines on both sides.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--no-compress;-lineinfo>" -g)
  target_link_libraries(${target} PRIVATE Warpschool::sim)
endfunction()
