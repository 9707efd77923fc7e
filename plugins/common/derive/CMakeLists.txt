bundled_plugin(derive analyzers SOURCES derive.cpp)
