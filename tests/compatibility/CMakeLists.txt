# sdk-1.0/ and results-1/ are as release 1.0 left them. Never change them; a later release adds its own.
foreach(variant IN ITEMS frozen plain)
  add_library(${variant} MODULE $<IF:$<STREQUAL:${variant},plain>,plain.c,every_service.cpp>)
  target_include_directories(${variant} SYSTEM PRIVATE sdk-1.0)
  set_target_properties(${variant} PROPERTIES PREFIX "" C_STANDARD 99 C_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures/${variant})
endforeach()

stallscope_test(compatibility compatibility_test.cpp)
add_dependencies(compatibility_test frozen plain)
