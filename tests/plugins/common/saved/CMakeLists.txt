stallscope_test(saved saved_test.cpp)
add_dependencies(saved_test acme)
