add_library(warpschool_report STATIC finding.cpp journal.cpp json.cpp text.cpp)
target_link_libraries(warpschool_report PUBLIC warpschool_options fmt::fmt nlohmann_json::nlohmann_json)
