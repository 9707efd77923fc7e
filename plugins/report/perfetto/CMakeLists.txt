bundled_plugin(perfetto reporters SOURCES perfetto.cpp events.cpp LIBRARIES report_shared)
