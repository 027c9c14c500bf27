# The targets for the files under palama_PREFIX. Both libraries serve C and C++.
if(TARGET palama::palama)
  return()
endif()

add_library(palama::palama SHARED IMPORTED GLOBAL)
set_target_properties(palama::palama PROPERTIES
  IMPORTED_LOCATION "${palama_PREFIX}/lib/libpalama.so"
  INTERFACE_INCLUDE_DIRECTORIES "${palama_PREFIX}/include")

add_library(palama::static STATIC IMPORTED GLOBAL)
set_target_properties(palama::static PROPERTIES
  IMPORTED_LOCATION "${palama_PREFIX}/lib/libpalama.a"
  INTERFACE_INCLUDE_DIRECTORIES "${palama_PREFIX}/include"
  INTERFACE_LINK_LIBRARIES "pthread;m;dl;rt;util")

add_library(palama::cpp INTERFACE IMPORTED GLOBAL)
set_target_properties(palama::cpp PROPERTIES
  INTERFACE_COMPILE_FEATURES cxx_std_17
  INTERFACE_LINK_LIBRARIES palama::palama)
