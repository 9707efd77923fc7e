find_package(yaml-cpp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
