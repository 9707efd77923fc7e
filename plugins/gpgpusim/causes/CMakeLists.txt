bundled_plugin(gpgpusim-causes analyzers SOURCES causes.cpp guilty_lines.cpp kernel_model.cpp)
