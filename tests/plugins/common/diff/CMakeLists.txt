stallscope_test(diff diff_test.cpp)
add_dependencies(diff_test acme)
