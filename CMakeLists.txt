cmake_minimum_required(VERSION 3.22)
project(stallscope VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Why a GPU or CPU kernel is slow, on which line, and what fixing it would gain")

option(STALLSCOPE_TESTS "Build the tests" ON)
option(STALLSCOPE_PYTHON "Build the Python module" OFF)
option(STALLSCOPE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# It compiles a seventh quicker than -O3, and the loops over columns are still vectorised.
string(REPLACE -O3 "-O2 -ftree-vectorize" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
# Most of a file's compile time goes on headers and their templates, so a plugin's files are compiled as one.
if(NOT DEFINED CMAKE_UNITY_BUILD AND CMAKE_BUILD_TYPE MATCHES "^(Release|Sanitize|Races)$")
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# No fused multiply-add: results must not depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off $<$<BOOL:${STALLSCOPE_WERROR}>:-Werror>)
# GCC 12 reports an impossible overlap in `"text" + std::string` (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# In a unity build GCC takes each source file for a header, which may not use its anonymous namespace in a class.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
# Clang 19 reports what libstdc++ 12 itself uses in `std::stable_sort`.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

# The build types Sanitize and Races need clang. The first also serves for fuzzing.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
elseif(CMAKE_BUILD_TYPE STREQUAL Races) # its few tests take less time than optimising would
  set(sanitizers -fsanitize=thread)
  add_compile_options(-O0 -gline-tables-only)
endif()
add_compile_options(${sanitizers})
add_link_options(${sanitizers})

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this, it caches nothing that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS iostreams json)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# The build tree and an installation have the same shape, so the program finds both from its own path.
set(STALLSCOPE_PLUGIN_DIR lib/stallscope/plugins)
set(STALLSCOPE_DATA_DIR share/stallscope)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${STALLSCOPE_DATA_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/${STALLSCOPE_DATA_DIR}/configs SYMBOLIC)
install(DIRECTORY configs examples DESTINATION ${STALLSCOPE_DATA_DIR})
install(DIRECTORY docs DESTINATION share/doc/stallscope)
install(FILES README.md DESTINATION share/doc/stallscope)

add_subdirectory(sdk)
include(framework/quick_build.cmake)
add_subdirectory(framework)
add_subdirectory(plugins)
include(framework/packaging.cmake)

if(STALLSCOPE_PYTHON)
  add_subdirectory(python)
endif()

if(STALLSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
