find_package(SQLite3 REQUIRED)

bundled_plugin(amd-counters readers
  SOURCES capture.cpp counter_csv.cpp machine.cpp pass.cpp plugin.cpp results_json.cpp rocpd.cpp rocprofv3.cpp
          samples.cpp workload.cpp
  LIBRARIES Boost::json SQLite::SQLite3)
