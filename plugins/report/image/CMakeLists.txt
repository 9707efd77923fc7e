pkg_check_modules(PANGOCAIRO REQUIRED IMPORTED_TARGET pangocairo)

# Two libraries share the graphs, so that writing DOT does not load Cairo and Pango.
add_library(image_graphs STATIC flow_graph.cpp scene.cpp tree_graph.cpp)
target_link_libraries(image_graphs PUBLIC report_shared)

bundled_plugin(dot reporters SOURCES dot.cpp LIBRARIES image_graphs)
bundled_plugin(image reporters
  SOURCES bars.cpp canvas.cpp cells.cpp chart.cpp image.cpp lines.cpp plot.cpp scatter.cpp
  LIBRARIES image_graphs PkgConfig::PANGOCAIRO)
target_link_options(image PRIVATE LINKER:-z,nodelete) # GLib's types and threads cannot be unloaded
