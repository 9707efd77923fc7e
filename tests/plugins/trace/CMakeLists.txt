stallscope_test(trace causes_test.cpp corpus_test.cpp readers_test.cpp)
find_package(SQLite3 REQUIRED)
target_link_libraries(trace_test PRIVATE SQLite::SQLite3)
