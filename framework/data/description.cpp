#include "data/description.hpp"

#include "data/stored_table.hpp"

#include <set>

namespace stallscope::host {
namespace {

auto find_named(std::vector<Description::Named>& items, std::string_view name) {
    return std::find_if(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
}

/// What a view draws, apart from its wording and its place in the report.
std::string drawing_of(const Description::Named& view) {
    const std::set<std::string_view> wording{"name",  "title",    "note",  "section",
                                             "order", "headline", "limit", "titles"};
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

void Description::add_view(const Node& view) {
    view.required("kind").text();
    view.required("table").text();
    Named named{view.required("name").string(), valid_utf8(view.json().text())};
    if (const auto found = find_named(views, named.name); found != views.end()) {
        *found = std::move(named);
    } else {
        views.push_back(std::move(named));
    }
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
    for (const Named& view : other.views) {
        const auto draws_same = [&](const Named& known) { return drawing_of(known) == drawing_of(view); };
        if (find_named(views, view.name) == views.end() && std::none_of(views.data(), views.data() + own, draws_same)) {
            views.push_back(view);
        }
    }
    for (const Named& step : other.summary_steps) {
        add_summary_step(step);
    }
}

std::string Description::json() const {
    Json shown = Json::list();
    for (const Named& view : views) {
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
        description.add_view(view);
    }
    for (const Node step : saved["summary"]["steps"]) {
        description.add_summary_step({step.required("use").string(), step.required("options").json().text()});
    }
    description.summary_tables = saved["summary"]["tables"].strings();
    description.summary_views = saved["summary"]["views"].strings();
    return description;
}

} // namespace stallscope::host
