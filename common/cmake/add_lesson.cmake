# add_lesson(FOLDER): defines a lesson's two runners, and adds a ctest test for each answer that comes with it.
#
#   NN_name.stub               exercise.cu reports not-started
#   NN_name.stub_compiles      and nvcc accepts it with no warning
#   NN_name.solution           solution.cu passes, and earns the marks that it claims
#   NN_name.mistakes.FILE      draws exactly the finding on its first line, at a marked line
#   NN_name.accepted.FILE      passes
#   NN_name.ladder.FILE        so does each step in solutions/NN_name; it reaches its own stage, and not the next step's
#   NN_name.near_misses.STAGE  passes, and stops one stage short
#   NN_name.student            exercises/NN_name.cu passes; the only test that is not labelled `course`

function(add_runner lesson backend)
  add_executable(${lesson}_${backend})
  target_link_libraries(${lesson}_${backend} PRIVATE ${lesson}_cases ${runner_links_${backend}})
  set_target_properties(${lesson}_${backend} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/runners")
  # The command line builds a runner that lacks this file. The runner itself exists before the linker has finished.
  add_custom_command(TARGET ${lesson}_${backend} POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E touch "$<TARGET_FILE:${lesson}_${backend}>.ready")
  set_property(GLOBAL APPEND PROPERTY WARPSCHOOL_RUNNERS ${lesson}_${backend})
endfunction()

# One test.cpp, linked once with the simulator and once with NVIDIA's runtime.
function(add_lesson_runners lesson folder)
  add_library(${lesson}_cases OBJECT "${folder}/test.cpp")
  target_link_libraries(${lesson}_cases PRIVATE warpschool_runner)
  target_compile_options(${lesson}_cases PRIVATE -O1)  # Quick to build, and quick enough for a reference.
  add_runner(${lesson} sim)
  add_runner(${lesson} gpu)
endfunction()

# Checks FILE as a student would. EXPECT is `pass` or a kind of finding; empty, it is read from the file.
# Any further arguments go to expect_verdict.cmake.
function(add_verdict_test lesson name file expect)
  add_test(NAME ${lesson}.${name} COMMAND "${CMAKE_COMMAND}"
    "-DWARPSCHOOL=${PROJECT_BINARY_DIR}/bin/warpschool" "-DLESSON=${lesson}" "-DFILE=${file}" "-DEXPECT=${expect}"
    ${ARGN} -P "${PROJECT_SOURCE_DIR}/common/harness/expect_verdict.cmake")
  set_tests_properties(${lesson}.${name} PROPERTIES LABELS course)
endfunction()

function(add_verdict_tests lesson group folder expect)
  file(GLOB files CONFIGURE_DEPENDS "${folder}/*.cu")
  foreach(file IN LISTS files)
    file(STRINGS "${file}" uses_curand REGEX "#include <curand")
    if(uses_curand AND NOT WARPSCHOOL_HAS_CURAND)
      continue()
    endif()
    cmake_path(GET file STEM name)
    add_verdict_test(${lesson} ${group}.${name} "${file}" "${expect}")
  endforeach()
endfunction()

# The reference solution is the foot of the ladder.
function(add_ladder_tests lesson folder)
  file(GLOB steps CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/solutions/${lesson}/*.cu")
  list(SORT steps COMPARE NATURAL ORDER DESCENDING)
  set(next "")
  foreach(step IN LISTS steps)
    cmake_path(GET step STEM name)
    add_verdict_test(${lesson} ladder.${name} "${step}" pass -DSTEP=${name} -DNEXT_STEP=${next})
    set(next ${name})
  endforeach()
  add_verdict_test(${lesson} solution "${folder}/solution.cu" pass -DSTEP=reference -DNEXT_STEP=${next})
endfunction()

# A stub is recognised by its text, so its verdict does not prove that it compiles.
function(add_stub_compiles_test lesson folder)
  set(host_compiler "")
  if(CMAKE_CUDA_HOST_COMPILER)
    set(host_compiler -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  file(STRINGS "${folder}/lesson.hpp" card REGEX "^/// Card: ")
  string(REGEX REPLACE "^/// Card: ([a-z]+).*" "\\1" card "${card}")
  architecture_of(architecture ${card})
  add_test(NAME ${lesson}.stub_compiles COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" ${host_compiler}
    -std=c++20 -arch=compute_${architecture} -code=sm_${architecture} -Werror all-warnings "-I${PROJECT_SOURCE_DIR}/common"
    -include "${folder}/lesson.hpp" -c "${folder}/exercise.cu" -o "${CMAKE_CURRENT_BINARY_DIR}/${lesson}_stub.o")
  set_tests_properties(${lesson}.stub_compiles PROPERTIES LABELS course)
endfunction()

# The student's copy appears long after CMake has run, so ctest itself looks for it.
function(add_student_test lesson)
  set(copy "${PROJECT_SOURCE_DIR}/exercises/${lesson}.cu")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${lesson}_student.cmake")
  file(CONFIGURE OUTPUT "${script}" @ONLY CONTENT [[
if(EXISTS "@copy@")
  add_test(@lesson@.student "@PROJECT_BINARY_DIR@/bin/warpschool" check @lesson@)
  set_tests_properties(@lesson@.student PROPERTIES LABELS student)
endif()
]])
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()

function(add_lesson folder)
  cmake_path(GET folder FILENAME lesson)
  add_lesson_runners(${lesson} "${folder}")
  add_verdict_test(${lesson} stub "${folder}/exercise.cu" not-started)
  add_stub_compiles_test(${lesson} "${folder}")
  add_verdict_tests(${lesson} mistakes "${folder}/mistakes" "")
  add_verdict_tests(${lesson} accepted "${folder}/accepted" pass)
  add_verdict_tests(${lesson} near_misses "${folder}/near_misses" near-miss)
  add_ladder_tests(${lesson} "${folder}")
  add_student_test(${lesson})
endfunction()
