// Looks at the table `tree` of a run.
#pragma once

#include "support/support.hpp"

namespace stallscope::test {

using Names = std::vector<std::string>;

inline Node node(const Results& results, const std::string& name, int launch = 0) {
    return results.row("tree", {{"launch", std::to_string(launch)}, {"node", name}});
}

inline double value(const Results& results, const std::string& name, int launch = 0) {
    return node(results, name, launch)["value"].number();
}

inline bool has_node(const Results& results, const std::string& name) {
    return !results.rows("tree", {{"node", name}}).empty();
}

/// The names of a node's children other than advice.
inline Names children(const Results& results, const std::string& parent) {
    Names names;
    for (const Node& row : results.rows("tree", {{"launch", "0"}, {"parent", parent}})) {
        if (row["role"].text() != "advice") {
            names.push_back(row["node"].string());
        }
    }
    return names;
}

} // namespace stallscope::test
