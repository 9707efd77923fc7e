pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw>=0.186 libelf)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

bundled_plugin(ncu readers
  SOURCES ncu.cpp profile.cpp metric_names.cpp code.cpp source_files.cpp
          report.cpp result.cpp modules.cpp cubin.cpp
          text.cpp cells.cpp raw_page.cpp readings.cpp details_page.cpp plain_page.cpp source_page.cpp
  LIBRARIES PkgConfig::LIBDW)
target_include_directories(ncu SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
