# Each in a folder of its own, to put on the plugin path.
function(fixture_plugin name)
  stallscope_add_plugin(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures/${name})
endfunction()

fixture_plugin(fixtures fixtures/fixtures.cpp)
fixture_plugin(newer_abi fixtures/newer_abi.c)
fixture_plugin(no_plugin fixtures/no_plugin.c)
fixture_plugin(acme ${PROJECT_SOURCE_DIR}/examples/plugin/acme.cpp)
configure_file(${PROJECT_SOURCE_DIR}/examples/plugin/acme.yaml ${PROJECT_BINARY_DIR}/tests/fixtures/acme/acme.yaml COPYONLY)

stallscope_test(framework engine_test.cpp extends_test.cpp folders_test.cpp inputs_test.cpp outputs_test.cpp pipelines_test.cpp)
add_dependencies(framework_test fixtures newer_abi no_plugin acme)
