stallscope_test(topdown topdown_test.cpp unit_dump_test.cpp)
