find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)

bundled_plugin(amd-counters readers
  SOURCES agents.cpp capture.cpp counter_csv.cpp files.cpp machine.cpp pass.cpp pivot.cpp plugin.cpp
          results_json.cpp rocpd.cpp rocprofv3.cpp samples.cpp workload.cpp
  LIBRARIES Boost::json SQLite::SQLite3 ZLIB::ZLIB)
