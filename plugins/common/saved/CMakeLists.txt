bundled_plugin(saved readers SOURCES saved.cpp LIBRARIES Boost::json)
