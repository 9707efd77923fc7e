bundled_plugin(gpgpusim-topdown analyzers SOURCES topdown.cpp)
