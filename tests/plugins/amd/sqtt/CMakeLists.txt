stallscope_test(sqtt corpus_test.cpp raw_test.cpp stitch_test.cpp report_test.cpp)
