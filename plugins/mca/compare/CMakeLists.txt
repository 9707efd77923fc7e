bundled_plugin(mca-compare analyzers SOURCES compare.cpp)
