stallscope_test(diagnose rules_test.cpp accuracy_test.cpp)
