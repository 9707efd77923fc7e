stallscope_test(sass decoder_test.cpp analysis_test.cpp cubin_test.cpp)
target_link_libraries(sass_test PRIVATE sass)
target_include_directories(sass_test SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
