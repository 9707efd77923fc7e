bundled_plugin(sqtt-export reporters SOURCES stats.cpp)
