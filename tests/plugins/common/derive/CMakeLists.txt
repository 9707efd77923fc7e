stallscope_test(derive derive.cpp)
