bundled_plugin(amd-topdown analyzers SOURCES charts.cpp plugin.cpp topdown.cpp LIBRARIES amd-names)
