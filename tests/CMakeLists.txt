find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS unit_test_framework)

set(STALLSCOPE_CORPUS ${PROJECT_SOURCE_DIR}/../shared/corpus CACHE PATH "Real profiler files; tests skip without them")

add_library(test_support STATIC support/support.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC framework Boost::unit_test_framework fmt::fmt)
target_compile_options(test_support PUBLIC -O0) # tests spend their time in the program, and in the compiler

# stallscope_test(NAME file...) builds NAME_test, which may include a plugin's own headers as "plugins/…".
function(stallscope_test name)
  add_executable(${name}_test ${ARGN})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_test PRIVATE test_support)
  add_dependencies(${name}_test stallscope)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/support/leaks.supp)
endfunction()

configure_file(support/paths.txt.in ${CMAKE_CURRENT_BINARY_DIR}/paths.txt)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt plugins/*/CMakeLists.txt plugins/*/*/CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
