# No plugin: what the panels and the model share.
add_library(amd-names OBJECT scope.cpp)
target_include_directories(amd-names PUBLIC .)
target_link_libraries(amd-names PUBLIC stallscope::sdk)
set_target_properties(amd-names PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                           VISIBILITY_INLINES_HIDDEN ON)
