#include "views.hpp"

#include "figures.hpp"

#include <stallscope/trust.hpp>

namespace stallscope::report {
namespace {

struct Findings {
    bool of_launches = false;
    bool without_launch = false;
};

Findings findings_in(const Table& table) {
    const Column launch = table["launch"];
    Findings found;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        (launch.has(row) ? found.of_launches : found.without_launch) = true;
    }
    return found;
}

bool has_own_view_of_run(const Node& views, std::string_view table) {
    for (const Node view : views) {
        if (view["kind"].text() == "findings" && view["table"].text() == table && scope_of(view) == "run") {
            return true;
        }
    }
    return false;
}

Json twin_for_run(const Node& view) {
    constexpr int order = 4;
    return View("findings", "run-" + view["name"].string(), view["table"].text(), "Findings of the run")
        .set("part_of", view["name"].text())
        .set("headline", view["headline"].flag())
        .set("order", order)
        .set("where", Json::object().set("launch", Json()))
        .set("worthwhile", least_worthwhile(view))
        .json();
}

Json without(const Node& view, std::string_view key) {
    Json json = Json::object();
    for (const Node member : view) {
        if (member.key() != key) {
            json.set(member.key(), member.json());
        }
    }
    return json;
}

} // namespace

Json views_of_report(const Context& context) {
    const Document description = context.description();
    Json views = Json::list();
    for (const Node view : description["views"]) {
        if (view["kind"].text() != "findings") {
            views.push(view.json());
            continue;
        }
        Json own = without(view, "worthwhile").set("worthwhile", least_worthwhile(view));
        const Table table = context.table(view["table"].text());
        const Findings found = findings_in(table);
        const bool is_per_launch = scope_of(view) == "launch" && table;
        if (is_per_launch && found.without_launch && !has_own_view_of_run(description["views"], table.name())) {
            views.push(twin_for_run(view));
        }
        if (is_per_launch && !view["missing"]) {
            own.set("missing", found.without_launch && !found.of_launches
                                   ? "Findings inside a kernel need a profile of it."
                                   : "Nothing found in what this input measured.");
        }
        views.push(own);
    }
    return views;
}

RowList rows_shown(const Node& view, const Table& table, RowList rows) {
    rows = arranged_rows(view, table, std::move(rows));
    if (view["kind"].text() == "findings" && scope_of(view) == "run" && !view["sort"]) {
        const Column launch = table["launch"];
        const Column kernel = table["kernel"];
        const Column rank = table["rank"];
        const auto place = [&](std::size_t row) {
            const bool is_of_run = !launch.has(row) && kernel.text(row).empty();
            return std::pair(!is_of_run, is_of_run ? rank.integer(row).value_or(0) : 0);
        };
        std::stable_sort(rows.begin(), rows.end(), [&](std::size_t a, std::size_t b) { return place(a) < place(b); });
    }
    return rows;
}

std::vector<RowList> rows_by_focus(const Node& view, const Table& table, const std::vector<Focus>& foci) {
    const std::string_view scope = scope_of(view);
    const Column key = scope == "run" ? Column() : table[scope];
    if (!key) {
        return {foci.size(), rows_shown(view, table, rows_in_focus({}, table, {}))};
    }
    std::unordered_map<std::int64_t, RowList> of_launch;
    TextMap<RowList> of_name;
    const auto rows_of = [&](const Focus& focus) -> RowList& {
        return scope == "launch" ? of_launch[focus.launch.value_or(-1)]
                                 : of_name[(scope == "kernel" ? focus.kernel : focus.input).value_or("")];
    };
    std::for_each(foci.begin(), foci.end(), rows_of);
    const auto add = [](auto& wanted, const auto& name, std::size_t row) {
        if (const auto found = wanted.find(name); found != wanted.end()) {
            found->second.push_back(row);
        }
    };
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (key.has(row)) {
            key.is_text() ? add(of_name, key.text(row), row) : add(of_launch, key.integer(row).value_or(-1), row);
        }
    }
    const Column input = scope == "kernel" ? table["input"] : Column();
    std::vector<RowList> shown;
    shown.reserve(foci.size());
    for (const Focus& focus : foci) {
        RowList rows = rows_of(focus);
        std::erase_if(rows, [&](std::size_t row) { return input.has(row) && input.text(row) != focus.input; });
        shown.push_back(rows_shown(view, table, std::move(rows)));
    }
    return shown;
}

RowList doubts(const Table& diagnostics) {
    const Column message = diagnostics["message"];
    const Column severity = diagnostics["severity"];
    RowList rows = rows_in_focus({}, diagnostics, {});
    const auto is_untrusted = [&](std::size_t row) { return is_distrust(message.text(row)); };
    std::erase_if(rows, [&](std::size_t row) { return !is_untrusted(row) && severity.text(row) != "error"; });
    std::stable_partition(rows.begin(), rows.end(), is_untrusted);
    return rows;
}

std::string diagnostic_text(const Table& diagnostics, std::size_t row) {
    const std::string message = diagnostics["message"].string(row);
    const std::string place = diagnostics["place"].string(row);
    if (is_distrust(message)) {
        return place.empty() ? message : message + " (" + place + ")";
    }
    return diagnostics["severity"].string(row) + ": " + (place.empty() ? "" : place + ": ") + message;
}

} // namespace stallscope::report
