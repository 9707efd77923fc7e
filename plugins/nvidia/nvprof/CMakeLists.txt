bundled_plugin(nvprof readers SOURCES nvprof.cpp)
