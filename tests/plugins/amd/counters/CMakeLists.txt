find_package(SQLite3 REQUIRED)

stallscope_test(amd_counters causes.cpp corpus.cpp diagnosis.cpp hardware.cpp layouts.cpp panels.cpp readers.cpp)
target_link_libraries(amd_counters_test PRIVATE SQLite::SQLite3)
