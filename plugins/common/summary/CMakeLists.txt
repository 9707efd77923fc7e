bundled_plugin(summary analyzers SOURCES summary.cpp)
