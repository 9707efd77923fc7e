stallscope_test(mca comparison_test.cpp inputs_test.cpp)
