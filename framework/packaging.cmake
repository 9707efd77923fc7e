# The program writes its own manual page and completion, from the declared commands and flags.
file(GLOB declarations CONFIGURE_DEPENDS configs/pipelines/*.yaml configs/stages/*.yaml)
set(without_user_plugins ${CMAKE_COMMAND} -E env --unset=STALLSCOPE_PLUGIN_PATH $<TARGET_FILE:stallscope>)
add_custom_command(OUTPUT stallscope.1 stallscope.bash
  COMMAND ${without_user_plugins} manual > stallscope.1
  COMMAND ${without_user_plugins} completion > stallscope.bash
  DEPENDS stallscope ${declarations})
add_custom_target(manual ALL DEPENDS stallscope.1 stallscope.bash)
add_dependencies(plugins manual)
install(FILES ${PROJECT_BINARY_DIR}/stallscope.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_BINARY_DIR}/stallscope.bash DESTINATION share/bash-completion/completions RENAME stallscope)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The stallscope maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "graphviz, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-19 | llvm")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-22, clang, cmake, g++")
include(CPack)
