stallscope_test(gpgpusim corpus_test.cpp log_test.cpp run_test.cpp)
