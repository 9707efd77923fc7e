find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(python_module NO_EXTRAS native/module.cpp native/arrow_stream.cpp)
target_link_libraries(python_module PRIVATE framework)
add_dependencies(python_module stallscope plugins)

# The package holds a whole installation. In the build tree it is made of links.
set(package ${CMAKE_CURRENT_BINARY_DIR}/stallscope)
set_target_properties(python_module PROPERTIES OUTPUT_NAME _engine LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS stallscope/*.py stallscope/*.pyi stallscope/py.typed)
foreach(path IN LISTS sources ITEMS ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/share)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS python_module LIBRARY DESTINATION .)
endif()
