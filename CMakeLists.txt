cmake_minimum_required(VERSION 3.18)
project(percept VERSION 1.2.0 LANGUAGES C
  DESCRIPTION "MPI simulations of letter perception and spoken-word recognition")

option(PERCEPT_TESTS "Build the unit tests" OFF)
option(PERCEPT_WERROR "Treat warnings as errors" OFF)
option(PERCEPT_SANITIZE "Build with ASan and UBSan" OFF)
option(PERCEPT_FUZZ "Build the libFuzzer harnesses (needs Clang)" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Results are bit-identical across processors only if the compiler fuses nothing by itself.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${PERCEPT_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
if(PERCEPT_SANITIZE OR PERCEPT_FUZZ)
  add_compile_options(-g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
    $<$<BOOL:${PERCEPT_FUZZ}>:-fsanitize=fuzzer-no-link>)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Dependencies.cmake)

set(generated "${PROJECT_BINARY_DIR}/generated")
foreach(language french english)
  set(table "${PROJECT_SOURCE_DIR}/inputs/letters-${language}.csv")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
  file(STRINGS "${table}" rows REGEX "^[^#]")
  list(JOIN rows "\\n" ${language}_letters)
endforeach()
configure_file(cmake/letter_tables.h.in "${generated}/letter_tables.h" @ONLY)
add_custom_target(version BYPRODUCTS "${generated}/version.h"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${generated}/version.h"
    "-DPROJECT_VERSION=${PROJECT_VERSION}" -P "${PROJECT_SOURCE_DIR}/cmake/Version.cmake" VERBATIM)

# One kernel source, compiled for each instruction set.
set(kernel_sets portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND kernel_sets avx2 avx512)
endif()
set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
file(GLOB kernel_sources CONFIGURE_DEPENDS src/*/vector/*.c)
foreach(set IN LISTS kernel_sets)
  add_library(kernels_${set} OBJECT ${kernel_sources})
  target_include_directories(kernels_${set} PRIVATE src)
  target_compile_definitions(kernels_${set} PRIVATE SET_${set})
  target_compile_options(kernels_${set} PRIVATE ${${set}_flags})
  list(APPEND objects $<TARGET_OBJECTS:kernels_${set}>)
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM sources ${cli_sources} ${kernel_sources})
target_include_directories(percept_dependencies INTERFACE src include "${generated}")
add_library(modules OBJECT ${sources})
target_link_libraries(modules PRIVATE percept_dependencies)
add_dependencies(modules version)
# The checksum makes the file compile again, even through a compiler's cache, when the ear changes.
set(english_ear "${PROJECT_SOURCE_DIR}/ears/english.nc")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${english_ear}")
file(MD5 "${english_ear}" checksum)
set_source_files_properties(src/cohort/ear/english.c PROPERTIES
  COMPILE_DEFINITIONS "ENGLISH_EAR_PATH=\"${english_ear}\";ENGLISH_EAR_CHECKSUM=\"${checksum}\"")
list(APPEND objects $<TARGET_OBJECTS:modules>)

# The program and the tests reach past the public interface, so they link the modules directly.
add_library(percept_internal STATIC ${objects})
target_link_libraries(percept_internal PUBLIC percept_dependencies)
add_library(commands OBJECT ${cli_sources})
target_link_libraries(commands PRIVATE percept_dependencies)
add_executable(percept_program)
target_link_libraries(percept_program PRIVATE commands percept_internal)
set_target_properties(percept_program PROPERTIES OUTPUT_NAME percept)

add_library(percept SHARED ${objects})
target_link_libraries(percept PRIVATE percept_dependencies)
# Raise it when a public struct changes, so that no older program loads this library.
set_target_properties(percept PROPERTIES SOVERSION 2)

include(cmake/Install.cmake)
if(PERCEPT_TESTS OR PERCEPT_FUZZ)
  enable_testing()
  add_subdirectory(tests)
endif()
