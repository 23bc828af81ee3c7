# Runs PROGRAM and compares its output with RECORDING: through JUDGE for tables, or without one as text.

if(JUDGE)
  # The tables' kernels are correct, so a finding, which makes the program fail, is a fault too.
  execute_process(COMMAND "${PROGRAM}" COMMAND "${JUDGE}" compare "${RECORDING}" COMMAND_ERROR_IS_FATAL ANY)
  return()
endif()

# A transcript makes mistakes on purpose. With a journal, findings do not change its exit status.
set(ENV{WARPSCHOOL_JOURNAL} /dev/null)
execute_process(COMMAND "${PROGRAM}" OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS "${RECORDING}" heading LIMIT_COUNT 1)
file(WRITE "${PROGRAM}.txt" "${heading}\n${output}")
execute_process(COMMAND diff --unified=0 "${RECORDING}" "${PROGRAM}.txt" COMMAND_ERROR_IS_FATAL ANY)
