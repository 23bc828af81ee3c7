# Fails if one of a ROOM's FILES includes a file of COMMON that is neither the room's own nor among its USES.
# add_room() runs it.
cmake_minimum_required(VERSION 3.25)

set(allowed ${ROOM} ${USES})
list(JOIN allowed "|" allowed)
list(JOIN USES ", " uses)
foreach(file IN LISTS FILES)
  cmake_path(GET file PARENT_PATH folder)
  file(STRINGS "${COMMON}/${file}" lines REGEX "^ *# *include *[\"<]")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^\"<]*[\"<]([^\">]+).*" "\\1" header "${line}")
    if(EXISTS "${COMMON}/${folder}/${header}")  # The compiler, too, looks beside the file first.
      set(header "${folder}/${header}")
    endif()
    cmake_path(NORMAL_PATH header)
    if(EXISTS "${COMMON}/${header}" AND NOT IS_DIRECTORY "${COMMON}/${header}" AND NOT header MATCHES "^(${allowed})(/|$)")
      message(SEND_ERROR "common/${file} includes ${header}, but the room ${ROOM} may use only: ${uses}. "
        "Move the code to a room that may, or add a lower room to the USES of add_room(${ROOM}).")
    endif()
  endforeach()
endforeach()
