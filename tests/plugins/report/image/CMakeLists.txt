pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo)
stallscope_test(image image_test.cpp)
target_link_libraries(image_test PRIVATE PkgConfig::CAIRO)
