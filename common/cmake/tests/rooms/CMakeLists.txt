# Two rooms, of which the lower includes the upper. The build must say so.
cmake_minimum_required(VERSION 3.25)
project(Rooms LANGUAGES NONE)
include(../../add_room.cmake)

set(PROJECT_SOURCE_DIR "${PROJECT_BINARY_DIR}")
file(WRITE "${PROJECT_SOURCE_DIR}/common/lower/a.hpp" "#include <vector>\n#include \"upper/b.hpp\"\n")
file(WRITE "${PROJECT_SOURCE_DIR}/common/upper/b.hpp" "#include \"lower/a.hpp\"\n")
add_room(lower)
add_room(upper USES lower)
add_custom_target(program ALL)
add_dependencies(program Room::upper Room::lower)
