add_library(fuzz_targets STATIC targets.cpp)
target_link_libraries(fuzz_targets PUBLIC framework)

stallscope_test(fuzz_findings findings_test.cpp)
target_link_libraries(fuzz_findings_test PRIVATE fuzz_targets)

if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  add_executable(fuzz fuzz.cpp)
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin) # to find the plugins
  add_dependencies(fuzz plugins)
endif()
