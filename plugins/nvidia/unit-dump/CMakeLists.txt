bundled_plugin(unit-dump readers SOURCES unit.cpp unit_dump.cpp)
