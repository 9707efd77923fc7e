stallscope_test(trace causes_test.cpp corpus_test.cpp readers_test.cpp)
