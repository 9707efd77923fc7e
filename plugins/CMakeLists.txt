add_custom_target(plugins)

# bundled_plugin(NAME readers|analyzers|reporters SOURCES file... [LIBRARIES target...])
#
# The host opens a library only when it wants the plugin NAME, or looks through that kind's folder.
function(bundled_plugin name kind)
  stallscope_add_plugin(${name} ${ARGN})
  # Few symbols and few segments make it quick to open.
  target_link_options(${name} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map,-z,noseparate-code)
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${STALLSCOPE_PLUGIN_DIR}/${kind})
  install(TARGETS ${name} LIBRARY DESTINATION ${STALLSCOPE_PLUGIN_DIR}/${kind})
  add_dependencies(plugins ${name})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES LIBRARY)
      target_link_libraries(${target} PRIVATE stallscope::sdk fmt::fmt)
      as_part_of_library(${target})
    endif()
  endforeach()
endforeach()

optimise_lightly(amd-split amd-tables amd-topdown archive derive diff diff_statistics dot gpgpusim-causes gpgpusim-lines
  gpgpusim-topdown image image_graphs mca mca-compare mca-limits nvprof sqtt-export text unit-dump)
