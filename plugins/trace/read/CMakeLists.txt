find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)

add_library(trace_formats OBJECT loose_json.cpp recording.cpp rocpd.cpp rocprofv3_csv.cpp rocprofv3_json.cpp tables.cpp)
target_link_libraries(trace_formats PUBLIC SQLite::SQLite3)

bundled_plugin(kineto readers
  SOURCES kineto.cpp nsys.cpp plugin.cpp rank_files.cpp summaries.cpp
  LIBRARIES trace_formats ZLIB::ZLIB)
# A library of its own, or the host would open every reader to find it.
bundled_plugin(rocprofv3-spans analyzers SOURCES rocprofv3_spans.cpp LIBRARIES trace_formats)
