bundled_plugin(sqtt-export reporters SOURCES plugins.cpp stats.cpp)
