stallscope_test(amd_split splitter.cpp built_in_panels.cpp)
