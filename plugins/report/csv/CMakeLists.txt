bundled_plugin(csv reporters SOURCES csv.cpp)
