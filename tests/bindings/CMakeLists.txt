# A project that builds palama from its source, as FetchContent does too.
cmake_minimum_required(VERSION 3.16)
project(from_source LANGUAGES C)

add_subdirectory("${PALAMA_SOURCE}" palama)
add_executable(translate "${PALAMA_SOURCE}/examples/c/translate.c")
target_link_libraries(translate PRIVATE palama::palama)
