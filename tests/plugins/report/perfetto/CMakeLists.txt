stallscope_test(perfetto perfetto_test.cpp)
