bundled_plugin(tables readers SOURCES tables.cpp)
