stallscope_test(ncu text_test.cpp report_test.cpp vendor_test.cpp)
target_include_directories(ncu_test SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
