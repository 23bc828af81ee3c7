# runner_links_sim and runner_links_gpu: the libraries and flags that a lesson's cases are linked with, in order.
# add_lesson.cmake links the course's runners by these lists, and harness_libraries.cmake writes them out for g++.

set(before_runtime warpschool_runner warpschool_harness)
set(after_runtime warpschool_report warpschool_doctest -Wl,--enable-new-dtags)  # LD_LIBRARY_PATH comes first.
set(runner_links_sim ${before_runtime} warpsim ${after_runtime})
set(runner_links_gpu warpschool_on_gpu -Wl,--export-dynamic-symbol=cudaFuncSetAttribute
                     ${before_runtime} warpsim_absent CUDA::cudart ${after_runtime})
