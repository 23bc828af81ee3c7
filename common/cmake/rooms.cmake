# The rooms of common/, from the lowest up, and what each may include. The simulator adds its own.
include("${CMAKE_CURRENT_LIST_DIR}/add_room.cmake")

add_room(gpu)
add_room(report)
add_room(support USES report)
add_room(harness USES gpu report sim/hooks.h)
add_room(course USES report support sim/device/device_spec.hpp)
add_room(check USES report support course)
add_room(viewer USES report support course check)
add_room(bench USES gpu report support course check)
add_room(grade USES report support course check)
add_room(cli USES report support course check viewer bench grade)
