# stallscope_add_plugin(NAME [SOURCES] file... [PIPELINES file...] [LIBRARIES target...])
#
# Builds NAME.so, and copies the pipeline files beside it, so that its folder can go on the plugin path.
function(stallscope_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PIPELINES;LIBRARIES")
  add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE stallscope::sdk ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(CMAKE_CXX_COMPILER_LOADED)
    target_compile_features(${name} PRIVATE cxx_std_20)
  endif()
  foreach(pipeline IN LISTS arg_PIPELINES)
    configure_file(${pipeline} ${CMAKE_CURRENT_BINARY_DIR} COPYONLY)
  endforeach()
endfunction()
