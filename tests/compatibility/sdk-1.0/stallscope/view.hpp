#pragma once

#include <stallscope/json.hpp>

namespace stallscope {

/// Says how to show a table. docs/views.md lists the kinds and their keys.
///
///     context.show(View("bars", "busy", "resources", "Busy share").per_launch().set("label", "resource")
///                      .list("values", {"share"}));
class View {
public:
    View(std::string_view kind, std::string_view name, std::string_view table, std::string_view title) {
        json_.set("name", name).set("kind", kind).set("table", table).set("title", title);
    }

    View& set(std::string_view key, const Json& value) {
        json_.set(key, value);
        return *this;
    }
    View& list(std::string_view key, std::initializer_list<Json> items) { return set(key, Json::list(items)); }

    /// Shows only the rows of the chosen launch.
    View& per_launch() { return set("scope", "launch"); }
    /// Shows only the rows of the chosen input.
    View& per_input() { return set("scope", "input"); }
    /// Part of the one-screen answer in the terminal.
    View& headline() { return set("headline", true); }

    const Json& json() const { return json_; }

private:
    Json json_ = Json::object();
};

} // namespace stallscope
