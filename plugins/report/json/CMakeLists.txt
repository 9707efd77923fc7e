bundled_plugin(json reporters SOURCES json.cpp)
