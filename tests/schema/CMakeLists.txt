stallscope_add_plugin(scripted scripted.cpp)
set_target_properties(scripted PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures/scripted)

stallscope_test(schema schema_test.cpp storage_test.cpp)
add_dependencies(schema_test scripted write_schema)
