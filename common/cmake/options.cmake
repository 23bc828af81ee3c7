# The target warpschool_options: what all of the course's own code is built with. A student's file never is.

set(WARPSCHOOL_SANITIZE OFF CACHE STRING
  "ON builds the course's own C++ under AddressSanitizer and UBSan, and `thread` under ThreadSanitizer")

# Each compiler and each processor brings warnings of its own, and those must not lock a student out of the course.
# So they are errors only where CI has shown that there are none.
set(is_tried_compiler OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\."
   AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(is_tried_compiler ON)
endif()
option(WARPSCHOOL_WERROR "Treat warnings in the course's own C++ as errors" ${is_tried_compiler})

set(cxx_options -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(WARPSCHOOL_WERROR)
  list(APPEND cxx_options -Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 takes `"text" + std::string(...)` for an overlapping copy.
  list(APPEND cxx_options -Wno-restrict)
endif()

add_library(warpschool_options INTERFACE)
if(WARPSCHOOL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  if(WARPSCHOOL_SANITIZE STREQUAL thread)
    set(sanitizers -fsanitize=thread)
  endif()
  list(APPEND cxx_options ${sanitizers} -fno-omit-frame-pointer)
  target_link_options(warpschool_options INTERFACE "$<$<LINK_LANGUAGE:CXX>:${sanitizers}>")
endif()
target_compile_options(warpschool_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>")
target_include_directories(warpschool_options INTERFACE "${PROJECT_SOURCE_DIR}/common")
