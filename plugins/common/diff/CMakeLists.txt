bundled_plugin(diff analyzers SOURCES diff.cpp side.cpp matching.cpp gate.cpp tables.cpp)
