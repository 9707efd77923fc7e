stallscope_test(diagnose rules_test.cpp accuracy_test.cpp instructions_test.cpp machines_test.cpp slips_test.cpp)
