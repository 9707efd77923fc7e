bundled_plugin(sqtt-explain analyzers SOURCES plugin.cpp profile.cpp busy.cpp evidence.cpp summaries.cpp wave_spans.cpp)
