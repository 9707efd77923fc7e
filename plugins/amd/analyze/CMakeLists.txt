bundled_plugin(amd-panels analyzers
  SOURCES charts.cpp compare.cpp evaluator.cpp panel_output.cpp panels.cpp plugin.cpp samples.cpp scope.cpp select.cpp
          topdown.cpp
  LIBRARIES Boost::headers)
