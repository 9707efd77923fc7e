stallscope_test(expression language.cpp properties.cpp)
