find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)

bundled_plugin(kineto readers
  SOURCES kineto.cpp loose_json.cpp nsys.cpp plugin.cpp rank_files.cpp recording.cpp rocpd.cpp rocprofv3_csv.cpp
          rocprofv3_json.cpp summaries.cpp tables.cpp
  LIBRARIES SQLite::SQLite3 ZLIB::ZLIB)
