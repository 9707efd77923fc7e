// Tree and flow views in Graphviz's DOT language.
#pragma once

#include "scene.hpp"

namespace stallscope::image {
namespace dot {

std::string tree_source(const Scene& scene);
std::string flow_source(const Scene& scene);

} // namespace dot

inline bool is_graph(const Scene& scene) { return scene.kind() == "tree" || scene.kind() == "flow"; }

inline std::string graph_source(const Scene& scene) {
    return scene.kind() == "tree" ? dot::tree_source(scene) : dot::flow_source(scene);
}

} // namespace stallscope::image
