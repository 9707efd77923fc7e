# sdk-1.0/ and results-1/ are as release 1.0 left them. Never change them; a later release adds its own.
# A binary knows the host only through abi.h, so that is the one header kept.
add_library(plain MODULE plain.c)
target_include_directories(plain SYSTEM PRIVATE sdk-1.0)
stallscope_add_plugin(every_service every_service.cpp)
foreach(plugin IN ITEMS plain every_service)
  set_target_properties(${plugin} PROPERTIES PREFIX "" C_STANDARD 99 C_EXTENSIONS OFF
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures/${plugin})
endforeach()

stallscope_test(compatibility compatibility_test.cpp layout.cpp)
add_dependencies(compatibility_test every_service plain)
