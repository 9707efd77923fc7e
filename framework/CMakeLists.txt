find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp) # its name before 0.8
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(framework STATIC ${sources})
target_include_directories(framework PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(framework
  PUBLIC stallscope::sdk fmt::fmt
  PRIVATE Boost::filesystem Boost::iostreams Boost::json yaml-cpp::yaml-cpp Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(io/locations.cpp PROPERTIES COMPILE_DEFINITIONS
  "STALLSCOPE_VERSION=\"${PROJECT_VERSION}\";STALLSCOPE_PLUGIN_DIR=\"${STALLSCOPE_PLUGIN_DIR}\";STALLSCOPE_DATA_DIR=\"${STALLSCOPE_DATA_DIR}\"")

add_executable(stallscope main.cpp)
target_link_libraries(stallscope PRIVATE framework)
set_target_properties(stallscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS stallscope RUNTIME DESTINATION bin)
