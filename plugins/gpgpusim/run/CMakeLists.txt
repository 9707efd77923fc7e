bundled_plugin(gpgpusim readers SOURCES
  counters.cpp
  definitions.cpp
  line_statistics.cpp
  line_tables.cpp
  log.cpp
  log_parser.cpp
  log_tables.cpp
  plot_requests.cpp
  plots.cpp
  ptx.cpp
  reader.cpp
  run_files.cpp
  standard_output.cpp
  variable_builder.cpp)
