get_filename_component(palama_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(palama_PREFIX "${palama_PREFIX}/../../.." ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/palamaTargets.cmake")
