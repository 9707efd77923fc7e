bundled_plugin(nvidia-quantities analyzers SOURCES plugin.cpp quantities.cpp instruction.cpp evidence.cpp disassembly.cpp)
