stallscope_test(html html_test.cpp)
