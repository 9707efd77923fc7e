bundled_plugin(mca-limits analyzers SOURCES chains.cpp limits.cpp verdict.cpp)
