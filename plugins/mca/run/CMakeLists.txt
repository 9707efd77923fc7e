bundled_plugin(mca readers SOURCES assembly.cpp bottlenecks.cpp command.cpp lanes.cpp reader.cpp report.cpp simulation.cpp tables.cpp)
