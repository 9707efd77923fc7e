bundled_plugin(archive readers SOURCES archive.cpp)
