stallscope_test(parallel parallel_test.cpp)
