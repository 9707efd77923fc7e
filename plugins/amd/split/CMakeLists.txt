pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET nettle)

bundled_plugin(amd-split readers
  SOURCES plugin.cpp shorthand.cpp split.cpp yaml.cpp
  LIBRARIES PkgConfig::NETTLE Boost::filesystem)
