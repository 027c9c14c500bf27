cmake_minimum_required(VERSION 3.16)
project(palama_examples LANGUAGES CXX)

find_package(palama 0.1 REQUIRED)

add_executable(translate translate.cpp)
target_link_libraries(translate PRIVATE palama::cpp)

add_executable(shortlist shortlist.cpp)
target_link_libraries(shortlist PRIVATE palama::cpp)

# This one carries the library inside it.
add_executable(align align.cpp)
target_compile_features(align PRIVATE cxx_std_17)
target_link_libraries(align PRIVATE palama::static)
