bundled_plugin(gpgpusim-lines analyzers SOURCES lines.cpp)
