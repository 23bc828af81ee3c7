# add_room(ROOM [USES OTHER...]): declares that the folder common/ROOM may include only its own files and the OTHERs.
#
# Each OTHER is a room that has been added before, so no cycle can be declared, or else one header, as in sim/hooks.h.
# The room's target is Room::ROOM, with _ for each /. Link it to whatever compiles the room's files: the build then
# fails at any other include. The room's tests/ may include anything.
#
# All rooms share one include path, and a unity build compiles several at once, so the compiler cannot do this check.
function(add_room room)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  set(common "${PROJECT_SOURCE_DIR}/common")
  foreach(other IN LISTS arg_USES)
    string(REPLACE / _ other_name ${other})
    if(NOT TARGET Room::${other_name} AND NOT other MATCHES "\\.h(pp)?$")
      message(FATAL_ERROR "The room ${room} uses ${other}, which must be added before it.")
    endif()
  endforeach()

  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${common}" "${common}/${room}/*.[ch]" "${common}/${room}/*.[ch]pp"
    "${common}/${room}/*.cu" "${common}/${room}/*.cuh")
  list(FILTER files EXCLUDE REGEX "/tests/")
  list(TRANSFORM files PREPEND "${common}/" OUTPUT_VARIABLE paths)

  string(REPLACE / _ name ${room})
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake")
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${name}_includes_checked")
  add_custom_command(OUTPUT "${stamp}" DEPENDS ${paths} "${script}" COMMENT "Checking the includes of ${room}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DCOMMON=${common}" "-DROOM=${room}" "-DUSES=${arg_USES}" "-DFILES=${files}" -P "${script}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}")
  add_library(warpschool_room_${name} INTERFACE)
  add_custom_target(warpschool_includes_${name} DEPENDS "${stamp}")
  add_dependencies(warpschool_room_${name} warpschool_includes_${name})
  add_library(Room::${name} ALIAS warpschool_room_${name})
endfunction()
