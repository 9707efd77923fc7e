# The statistics need no host, so tests simulate thousands of runs in their own process.
add_library(diff_statistics STATIC
  estimate.cpp sample.cpp contrast.cpp kernel_name.cpp matching.cpp timing.cpp capture.cpp gate.cpp series.cpp
  history.cpp)
target_link_libraries(diff_statistics PUBLIC stallscope::sdk Boost::headers fmt::fmt)

bundled_plugin(diff analyzers
  SOURCES plugins.cpp run.cpp figures.cpp explanation.cpp outcome.cpp comparison.cpp diff_tables.cpp diff_verdict.cpp
          trend.cpp trend_tables.cpp
  LIBRARIES diff_statistics)
