#include "data/description.hpp"

#include "data/stored_table.hpp"

namespace stallscope::host {
namespace {

auto find_named(std::vector<Description::Named>& items, std::string_view name) {
    return std::find_if(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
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
    for (const Named& view : other.views) {
        if (find_named(views, view.name) == views.end()) {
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
    return Json::object().set("main_table", main_table).set("views", shown).set("summary", summary).text();
}

Description Description::from_json(const Node& saved) {
    Description description;
    description.main_table = saved["main_table"].string();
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
