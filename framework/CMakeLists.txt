find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp) # its name before 0.8
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(framework STATIC ${sources})
as_part_of_library(framework) # the Python module links it too
target_include_directories(framework PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(framework
  PUBLIC stallscope::sdk fmt::fmt
  PRIVATE Boost::iostreams Boost::json yaml-cpp::yaml-cpp Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(io/locations.cpp PROPERTIES COMPILE_DEFINITIONS
  "STALLSCOPE_VERSION=\"${PROJECT_VERSION}\";STALLSCOPE_PLUGIN_DIR=\"${STALLSCOPE_PLUGIN_DIR}\";STALLSCOPE_DATA_DIR=\"${STALLSCOPE_DATA_DIR}\"")

add_executable(stallscope main.cpp)
target_link_libraries(stallscope PRIVATE framework)
if(NOT sanitizers) # they bring their own allocator
  find_package(mimalloc CONFIG REQUIRED)
  target_sources(stallscope PRIVATE allocator.cpp)
  target_link_libraries(stallscope PRIVATE mimalloc)
endif()
set_target_properties(stallscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS stallscope RUNTIME DESTINATION bin)

add_executable(parse_configs parse_configs.cpp)
target_link_libraries(parse_configs PRIVATE framework)
file(GLOB_RECURSE configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
set(parsed ${PROJECT_BINARY_DIR}/${STALLSCOPE_DATA_DIR}/parsed)
add_custom_command(OUTPUT configs-parsed DEPENDS parse_configs ${configs} COMMENT "Parsing the configuration"
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${parsed}
  COMMAND parse_configs ${parsed} ${configs}
  COMMAND ${CMAKE_COMMAND} -E touch configs-parsed VERBATIM)
add_custom_target(parsed_configs DEPENDS configs-parsed)
add_dependencies(stallscope parsed_configs)
install(DIRECTORY ${parsed} DESTINATION ${STALLSCOPE_DATA_DIR})
