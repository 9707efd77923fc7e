stallscope_add_plugin(typed_tables typed_tables.cpp)
set_target_properties(typed_tables PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures/typed_tables)

stallscope_test(diagnose rules_test.cpp accuracy_test.cpp instructions_test.cpp)
add_dependencies(diagnose_test typed_tables)
