#pragma once

#include <stallscope/node.hpp>

namespace stallscope::host {

/// What is saved beside the tables: the views, the main table, and how the summary was made.
///
/// The summary is all that analyzers made after the merge. It is dropped and made again when saved results are
/// merged, so that analysing them together equals analysing their inputs together.
struct Description {
    struct Named {
        std::string name;
        std::string json;
        bool operator==(const Named&) const = default;
    };

    std::string main_table;
    std::vector<std::string> kinds; ///< of input: the pipelines that their readers name
    std::vector<Named> views;
    std::vector<Named> summary_steps; ///< a plugin and its options
    std::vector<std::string> summary_tables;
    std::vector<std::string> summary_views;

    /// Replaces a view of the same name.
    void add_view(const Node& view);
    void add_summary_step(const Named& step);
    /// Takes what the other has and this one lacks.
    void unite(const Description& other);

    std::string json() const;
    static Description from_json(const Node& saved);
};

} // namespace stallscope::host
