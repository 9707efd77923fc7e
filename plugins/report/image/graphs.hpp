// Tree and flow views in Graphviz's DOT language.
#pragma once

#include "scene.hpp"

namespace stallscope::image {

inline bool is_graph(const Scene& scene) { return scene.kind() == "tree" || scene.kind() == "flow"; }

std::string graph_source(const Scene& scene);

} // namespace stallscope::image
