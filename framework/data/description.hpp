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

    struct Shown {
        std::string name; ///< unique
        std::string json;
        std::string asked_name; ///< as its plugin named it
        std::string plugin;     ///< empty in results of release 1.0
        std::string subject;    ///< its kind and table
    };

    std::string main_table;
    std::vector<std::string> kinds; ///< of input: the pipelines that their readers name
    std::vector<Shown> views;
    std::vector<Named> summary_steps; ///< a plugin and its options
    std::vector<std::string> summary_tables;
    std::vector<std::string> summary_views;

    /// Replaces that plugin's view of the same name. Where another plugin has the name, it gets a number after it.
    void add_view(const Node& view, std::string_view plugin);
    void add_summary_step(const Named& step);
    /// Takes what the other has and this one lacks.
    void unite(const Description& other);

    std::string json() const;
    static Description from_json(const Node& saved);
};

} // namespace stallscope::host
