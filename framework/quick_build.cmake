# What shortens a release build with GCC, which is the one that newcomers wait for.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_UNITY_BUILD)
  # By default GCC collects its garbage from 128 MB on, which every file here passes.
  add_compile_options("SHELL:--param ggc-min-heapsize=524288")
  add_compile_options(-fpch-preprocess -pthread) # Pango asks for the second, and the headers must agree
  file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
  add_library(common_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
  target_link_libraries(common_headers PRIVATE stallscope::sdk fmt::fmt)
  set_target_properties(common_headers PROPERTIES UNITY_BUILD OFF
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # CMake has only just written the header. Unless the cache takes it, no other checkout shares any object.
  string(REPLACE time_macros time_macros,include_file_mtime,include_file_ctime launcher "${CMAKE_CXX_COMPILER_LAUNCHER}")
  set_property(TARGET common_headers PROPERTY CXX_COMPILER_LAUNCHER ${launcher})
  target_precompile_headers(common_headers PRIVATE
    <stallscope/display.hpp> <stallscope/expression.hpp> <stallscope/folder.hpp> <stallscope/input.hpp>
    <stallscope/numbers.hpp> <stallscope/plugin.hpp> <fmt/core.h> <deque> <map> <mutex> <numeric> <set>)
endif()

# Makes a target fit for a shared library that exports nothing by chance, and gives it the precompiled headers.
function(as_part_of_library target)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(TARGET common_headers)
    target_precompile_headers(${target} REUSE_FROM common_headers)
  endif()
endfunction()

# For targets whose work does not grow with the rows of a large input. They compile a fifth quicker so.
function(optimise_lightly)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1 -fno-tree-vectorize>)
  endforeach()
endfunction()
