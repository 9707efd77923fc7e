stallscope_test(sdk sdk_test.cpp)
