stallscope_test(text text_test.cpp)
add_dependencies(text_test acme)
