// The view that a picture shows, and the launch or input that it shows it for.
#pragma once

#include <stallscope/view_data.hpp>

namespace stallscope::image {

struct Scene {
    const Context* context = nullptr;
    Document description; ///< owns `view`
    Node view;
    Table table;
    Focus focus;
    RowList rows;
    std::string title;
    std::string subtitle;
    std::string doubt; ///< why the figures cannot be trusted, if they cannot

    std::string_view kind() const { return view["kind"].text(); }
    /// The column that a key of the view names; false if the view lacks the key.
    Column column(std::string_view key) const { return view[key] ? table[view[key].text()] : Column(); }
    /// The same for a key that the view must have.
    Column required(std::string_view key) const;
};

using Kinds = std::vector<std::string_view>;

/// The view that the option `view` or else `--view` names. With neither it is the tree, or else the first of `kinds`.
Scene choose_scene(const Context& context, const Kinds& kinds);

/// Text for XML, with control characters spelled out.
std::string xml_escaped(std::string_view text);

} // namespace stallscope::image
