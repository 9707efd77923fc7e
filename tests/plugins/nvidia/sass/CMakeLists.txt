stallscope_test(sass decoder_test.cpp)
target_link_libraries(sass_test PRIVATE sass)
