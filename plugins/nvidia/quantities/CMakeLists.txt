bundled_plugin(nvidia-quantities analyzers SOURCES plugin.cpp quantities.cpp instruction.cpp blame.cpp listing.cpp)
