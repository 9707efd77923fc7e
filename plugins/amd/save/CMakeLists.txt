bundled_plugin(amd-tables reporters SOURCES plugin.cpp)
