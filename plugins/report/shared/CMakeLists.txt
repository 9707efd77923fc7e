# What all reporters must do alike. It is linked into each of them, and is no plugin itself.
add_library(report_shared STATIC figures.cpp names.cpp spans.cpp thinning.cpp views.cpp)
target_include_directories(report_shared PUBLIC ..)
target_link_libraries(report_shared PUBLIC stallscope::sdk fmt::fmt)
