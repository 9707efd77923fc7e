bundled_plugin(sqtt-stitch analyzers
  SOURCES plugins.cpp program.cpp registers.cpp walk.cpp stitch.cpp totals.cpp timelines.cpp counters.cpp waits.cpp)
