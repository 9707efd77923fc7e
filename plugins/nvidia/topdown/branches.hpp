// configs/nvidia/topdown/tree.yaml, with its expressions evaluated for every launch.
#pragma once

#include "quantities.hpp"
#include "tree_rows.hpp"

namespace stallscope::topdown {

struct Branch {
    enum class Kind : std::uint8_t { node, advice, ranked_by_share, ranked_by_utilisation };

    Kind kind = Kind::node;
    std::string name;
    std::string_view label;
    std::string_view detail;
    NodeCodes text;
    Series value;
    Series when{1.0};
    Series assumed_when;
    Series advice_when{1.0};         ///< of a reason: holds for all advice below it
    std::string_view collect;        ///< ncu's flags that would give it a value
    std::vector<std::string> groups; ///< of a ranked branch: the first that has members is used
    std::vector<Branch> children;
};

struct Branches {
    TextMap<Branch> reasons;
    Branch without_reasons;
};

Branches read_branches(const Node& file, const std::vector<std::string>& groups, Quantities& quantities,
                       TreeRows& rows);

} // namespace stallscope::topdown
