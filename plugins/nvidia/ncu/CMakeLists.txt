pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw>=0.186 libelf)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

# The analysis of machine code needs nothing of the SDK, and has tests of its own.
add_library(sass STATIC
  sass/opcodes.cpp sass/decode.cpp sass/notation.cpp sass/program.cpp sass/facts.cpp sass/roles.cpp
  sass/arithmetic_idioms.cpp sass/structural_idioms.cpp sass/machine.cpp sass/operations.cpp sass/flow.cpp
  sass/trips.cpp sass/accesses.cpp sass/tally.cpp sass/rehearsal.cpp)

bundled_plugin(ncu readers
  SOURCES ncu.cpp profile.cpp metric_names.cpp code.cpp source_files.cpp
          report.cpp result.cpp modules.cpp cubin.cpp analyses.cpp cubin_reader.cpp
          text.cpp pasted.cpp cells.cpp raw_page.cpp readings.cpp details_page.cpp plain_page.cpp source_page.cpp listed_code.cpp
  LIBRARIES sass PkgConfig::LIBDW)
target_include_directories(ncu SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
