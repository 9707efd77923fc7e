include(CMakePackageConfigHelpers)

add_library(stallscope_sdk INTERFACE)
add_library(stallscope::sdk ALIAS stallscope_sdk)
set_target_properties(stallscope_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(stallscope_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

include(cmake/stallscopeAddPlugin.cmake)

add_executable(write_schema write_schema.cpp)
target_link_libraries(write_schema PRIVATE stallscope::sdk)

write_basic_package_version_file(stallscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY include/ DESTINATION include PATTERN internal EXCLUDE)
install(TARGETS stallscope_sdk EXPORT stallscopeTargets)
install(EXPORT stallscopeTargets NAMESPACE stallscope:: DESTINATION lib/cmake/stallscope)
install(FILES cmake/stallscopeConfig.cmake cmake/stallscopeAddPlugin.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/stallscopeConfigVersion.cmake
        DESTINATION lib/cmake/stallscope)
