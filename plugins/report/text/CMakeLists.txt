bundled_plugin(text reporters SOURCES reporters.cpp outline.cpp views.cpp findings.cpp charts.cpp terminal_page.cpp markdown_page.cpp
  LIBRARIES report_shared)
