#include "data/description.hpp"

#include "data/stored_table.hpp"

#include <set>

namespace stallscope::host {
namespace {

using Shown = Description::Shown;

/// With these as its name and plugin.
std::string json_of(const Node& view, std::string_view name, std::string_view plugin) {
    Json json = Json::object();
    for (const Node key : view) {
        if (key.key() != "plugin") {
            json.set(key.key(), key.key() == "name" ? Json(name) : key.json());
        }
    }
    return valid_utf8((plugin.empty() ? json : json.set("plugin", plugin)).text());
}

Shown shown_from(const Node& view, std::string_view plugin) {
    const std::string name = view.required("name").string();
    return {name, json_of(view, name, plugin), name, std::string(plugin),
            view.required("kind").string() + " " + view.required("table").string()};
}

void add_under_free_name(std::vector<Shown>& views, Shown view) {
    const std::string first = view.name;
    for (int use = 2; std::ranges::find(views, view.name, &Shown::name) != views.end(); ++use) {
        view.name = view.asked_name + "-" + std::to_string(use);
    }
    if (view.name != first) {
        view.json = json_of(parse_json(view.json).root(), view.name, view.plugin);
    }
    views.push_back(std::move(view));
}

/// What a view draws, apart from its wording and its place in the report.
std::string drawing_of(const Shown& view) {
    const std::set<std::string_view> wording{"name",     "title", "note",   "section", "order",
                                             "headline", "limit", "titles", "plugin"};
    const Document parsed = parse_json(view.json);
    std::set<std::string> keys;
    for (const Node key : parsed.root()) {
        if (!wording.contains(key.key())) {
            keys.insert(std::string(key.key()) + key.json().text());
        }
    }
    return join(keys, "\n");
}

} // namespace

void Description::add_view(const Node& view, std::string_view plugin) {
    Shown added = shown_from(view, plugin);
    const auto replaced = std::ranges::find_if(views, [&](const Shown& known) {
        return known.asked_name == added.name && (known.plugin == plugin || drawing_of(known) == drawing_of(added));
    });
    if (replaced == views.end()) {
        add_under_free_name(views, std::move(added));
        return;
    }
    added.name = replaced->name;
    added.json = json_of(view, added.name, plugin);
    *replaced = std::move(added);
}

void Description::add_summary_step(const Named& step) {
    if (std::find(summary_steps.begin(), summary_steps.end(), step) == summary_steps.end()) {
        summary_steps.push_back(step);
    }
}

void Description::unite(const Description& other) {
    if (main_table.empty()) {
        main_table = other.main_table;
    }
    for (const std::string& kind : other.kinds) {
        if (std::find(kinds.begin(), kinds.end(), kind) == kinds.end()) {
            kinds.push_back(kind);
        }
    }
    // Vendors show shared tables under names of their own, and a launch should not be drawn once for each.
    const std::size_t own = views.size();
    for (const Shown& view : other.views) {
        const auto is_same = [&](const Shown& known) {
            return known.asked_name == view.asked_name && known.subject == view.subject &&
                   (known.plugin == view.plugin || known.plugin.empty() || view.plugin.empty());
        };
        const auto draws_same = [&](const Shown& known) {
            return known.subject == view.subject && drawing_of(known) == drawing_of(view);
        };
        const auto before = std::span(views).first(own);
        if (std::ranges::none_of(before, is_same) && std::ranges::none_of(before, draws_same)) {
            add_under_free_name(views, view);
        }
    }
    for (const Named& step : other.summary_steps) {
        add_summary_step(step);
    }
}

std::string Description::json() const {
    Json shown = Json::list();
    for (const Shown& view : views) {
        shown.push(Json::raw(view.json));
    }
    Json steps = Json::list();
    for (const Named& step : summary_steps) {
        steps.push(Json::object().set("use", step.name).set("options", Json::raw(step.json)));
    }
    const Json summary = Json::object().set("steps", steps).set("tables", summary_tables).set("views", summary_views);
    return Json::object()
        .set("main_table", main_table)
        .set("kinds", kinds)
        .set("views", shown)
        .set("summary", summary)
        .text();
}

Description Description::from_json(const Node& saved) {
    Description description;
    description.main_table = saved["main_table"].string();
    description.kinds = saved["kinds"].strings();
    for (const Node view : saved["views"]) {
        add_under_free_name(description.views, shown_from(view, view["plugin"].text()));
    }
    for (const Node step : saved["summary"]["steps"]) {
        description.add_summary_step({step.required("use").string(), step.required("options").json().text()});
    }
    description.summary_tables = saved["summary"]["tables"].strings();
    description.summary_views = saved["summary"]["views"].strings();
    return description;
}

} // namespace stallscope::host
