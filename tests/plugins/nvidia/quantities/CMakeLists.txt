stallscope_test(nvidia_quantities blame_test.cpp ${PROJECT_SOURCE_DIR}/plugins/nvidia/quantities/instruction.cpp)
