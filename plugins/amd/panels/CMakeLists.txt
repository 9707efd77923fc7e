bundled_plugin(amd-panels analyzers
  SOURCES compare.cpp evaluator.cpp panel_output.cpp panels.cpp plugin.cpp select.cpp
  LIBRARIES amd-names Boost::headers)
