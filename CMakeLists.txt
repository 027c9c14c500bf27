# For add_subdirectory and FetchContent: builds palama with cargo and defines the targets of find_package.
cmake_minimum_required(VERSION 3.16)
project(palama LANGUAGES NONE)

find_program(PALAMA_CARGO cargo PATHS "$ENV{HOME}/.cargo/bin")
if(NOT PALAMA_CARGO)
  message(FATAL_ERROR "palama is built with cargo; install Rust, or use find_package with a release tarball")
endif()
set(PALAMA_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(PALAMA_CARGO_FLAGS "--lib;--no-default-features;--features=cuda" CACHE STRING "What cargo builds")

set(palama_PREFIX "${PROJECT_BINARY_DIR}/prefix")
file(MAKE_DIRECTORY "${palama_PREFIX}/include")
add_custom_target(palama_build ALL
  COMMAND "${PALAMA_CARGO}" build --release --locked --target-dir "${PALAMA_CARGO_TARGET_DIR}" ${PALAMA_CARGO_FLAGS}
  COMMAND packaging/install.sh "${PALAMA_CARGO_TARGET_DIR}/release" "${palama_PREFIX}"
  BYPRODUCTS "${palama_PREFIX}/lib/libpalama.so" "${palama_PREFIX}/lib/libpalama.a"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

include(packaging/palamaTargets.cmake)
add_dependencies(palama::palama palama_build)
add_dependencies(palama::static palama_build)
