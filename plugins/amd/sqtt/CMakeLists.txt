pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)

bundled_plugin(sqtt readers
  SOURCES
    sqtt.cpp captures.cpp feed.cpp
    decoded/folder.cpp decoded/json_rows.cpp
    listing/listing.cpp listing/assembly.cpp listing/code_object.cpp
    raw/streams.cpp raw/decoder.cpp raw/gfx9.cpp raw/rdna.cpp
  LIBRARIES Boost::json PkgConfig::LIBELF)
target_include_directories(sqtt PRIVATE .)
