bundled_plugin(diagnose analyzers SOURCES plugin.cpp rules.cpp facts.cpp model.cpp fixes.cpp verdicts.cpp findings.cpp explanation.cpp charts.cpp
  evidence.cpp bodies.cpp site_scope.cpp instruction_facts.cpp listings.cpp source_texts.cpp repeats.cpp slips.cpp)
