bundled_plugin(nvidia-quantities analyzers SOURCES plugin.cpp quantities.cpp evidence.cpp disassembly.cpp)
