bundled_plugin(gpgpusim-causes analyzers SOURCES plugin.cpp code.cpp kernel_model.cpp strays.cpp)
