pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET nettle)

bundled_plugin(amd-split readers
  SOURCES plugin.cpp shorthand.cpp split.cpp yaml.cpp
  LIBRARIES PkgConfig::NETTLE)

# The built-in panels are split by the program itself, into its plugin folder, which is on the configuration path.
set(unified ${PROJECT_SOURCE_DIR}/configs/amd/panels/unified.yaml)
set(panels ${PROJECT_BINARY_DIR}/${STALLSCOPE_PLUGIN_DIR}/amd/panels)
add_custom_command(OUTPUT panels.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${panels}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${panels}
  COMMAND ${CMAKE_COMMAND} -E copy ${unified} ${panels}
  COMMAND stallscope amd-split ${panels} --quiet --format json > panels.json
  COMMAND ${CMAKE_COMMAND} -E touch panels.stamp
  DEPENDS ${unified} amd-split
  COMMENT "Splitting the AMD panels")
add_custom_target(amd-panel-files ALL DEPENDS panels.stamp)
install(DIRECTORY ${panels} DESTINATION ${STALLSCOPE_PLUGIN_DIR}/amd PATTERN unified.yaml EXCLUDE)

# The program looks through its plugins, so it must not run while one is being linked.
function(split_panels_last)
  get_target_property(others plugins MANUALLY_ADDED_DEPENDENCIES)
  add_dependencies(amd-panel-files ${others})
  add_dependencies(plugins amd-panel-files)
endfunction()
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL split_panels_last)
