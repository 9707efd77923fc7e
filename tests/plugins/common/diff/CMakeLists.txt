stallscope_test(diff diff_test.cpp gates_test.cpp matching_test.cpp simulation_test.cpp trend_test.cpp)
target_link_libraries(diff_test PRIVATE diff_statistics)
add_dependencies(diff_test acme)
