bundled_plugin(sqtt-explain analyzers SOURCES plugin.cpp profile.cpp causes.cpp summaries.cpp)
