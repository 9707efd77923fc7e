bundled_plugin(nvidia-topdown analyzers SOURCES branches.cpp devices.cpp grower.cpp quantities.cpp topdown.cpp)
