bundled_plugin(mca readers SOURCES assembly.cpp bottlenecks.cpp command.cpp reader.cpp report.cpp simulation.cpp tables.cpp)
