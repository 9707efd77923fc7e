bundled_plugin(amd-samples analyzers SOURCES plugin.cpp)
