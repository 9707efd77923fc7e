add_custom_target(plugins)

# bundled_plugin(NAME readers|analyzers|reporters SOURCES file... [LIBRARIES target...])
#
# The host opens a library only when it wants the plugin NAME, or looks through that kind's folder.
function(bundled_plugin name kind)
  stallscope_add_plugin(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE fmt::fmt)
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${STALLSCOPE_PLUGIN_DIR}/${kind})
  install(TARGETS ${name} LIBRARY DESTINATION ${STALLSCOPE_PLUGIN_DIR}/${kind})
  add_dependencies(plugins ${name})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
