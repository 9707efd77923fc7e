include(${CMAKE_CURRENT_LIST_DIR}/stallscopeTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/stallscopeAddPlugin.cmake)
