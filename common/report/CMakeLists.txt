file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpschool_report STATIC ${sources})
# A student's first command waits for this build, and nothing here is hot: so it is one file, not optimised.
set_target_properties(warpschool_report PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(warpschool_report PRIVATE -O0)
target_link_libraries(warpschool_report PUBLIC Room::report warpschool_options fmt::fmt nlohmann_json::nlohmann_json)

# fmt 8 refuses <fmt/format.h> once something has been formatted with <fmt/core.h> alone, as happens in a unity build.
if(fmt_VERSION VERSION_LESS 9)
  target_compile_options(fmt::fmt INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include fmt/format.h>")
endif()
