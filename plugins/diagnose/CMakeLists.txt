bundled_plugin(diagnose analyzers SOURCES plugin.cpp rules.cpp facts.cpp model.cpp verdicts.cpp explanation.cpp charts.cpp)
