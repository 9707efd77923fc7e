bundled_plugin(diff analyzers SOURCES diff.cpp side.cpp spread.cpp matching.cpp gate.cpp tables.cpp)
