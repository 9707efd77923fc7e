// yaml-cpp would take two fifths of a small run, so the build parses the bundled configuration ahead.
// A parsed copy is named after the content of its YAML, and so an edited file simply has none.
#pragma once

#include "documents/node_tree.hpp"

namespace stallscope::host {

std::string parsed_copy_name(std::string_view yaml);

/// It keeps each node's kind, spelling and line.
std::string parsed_copy_of(NodeTree& tree);
std::unique_ptr<NodeTree> read_parsed_copy(std::string_view copy, std::string_view file);

} // namespace stallscope::host
