#include "scene.hpp"

#include "shared/views.hpp"

#include <stallscope/display.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <unordered_set>

namespace stallscope::image {
namespace {

constexpr std::size_t longest_name = 90;

/// The first representative launch that the table has rows for; without one, the table's own first.
Focus focus_for(const Node& view, const Table& table, const std::vector<Focus>& representatives) {
    const std::string_view scope = view["scope"].text("run");
    if (scope == "run") {
        return {};
    }
    const Column key = table[scope];
    std::unordered_set<std::int64_t> launches;
    std::unordered_set<std::string_view> names;
    for (std::size_t row = 0; row < key.size(); ++row) {
        if (key.is_text()) {
            names.insert(key.text(row));
        } else {
            launches.insert(key.integer(row).value_or(-1));
        }
    }
    for (const Focus& focus : representatives) {
        const std::optional<std::string>& name = scope == "kernel" ? focus.kernel : focus.input;
        if (!key || launches.contains(focus.launch.value_or(-1)) || names.contains(name.value_or(""))) {
            return focus;
        }
    }
    return {table["launch"].integer(0), table["input"].string(0), table["kernel"].string(0)};
}

std::string launch_subtitle(const Table& launches, std::optional<std::int64_t> launch) {
    const Column number = launches["launch"];
    std::size_t row = 0;
    while (row < launches.rows() && number.integer(row) != launch) {
        ++row;
    }
    std::vector<std::string> parts{shortened(launches["kernel"].text(row), longest_name),
                                   shortened(launches["device"].text(row), longest_name)};
    if (launches["duration_ns"].has(row)) {
        parts.push_back(format_value(launches["duration_ns"].number(row), "ns"));
    }
    if (launch && launches.rows() > 1) {
        parts.push_back(fmt::format("launch {}", *launch));
    }
    std::erase(parts, "");
    return join(parts, " \u00b7 ");
}

/// Points the scene at a view, and says whether that has anything to show.
bool aim(Scene& scene, const Node& view, const std::vector<Focus>& representatives) {
    scene.view = view;
    scene.table = scene.context->table(view["table"].text());
    scene.focus = focus_for(view, scene.table, representatives);
    scene.rows = view_rows(view, scene.table, scene.focus);
    scene.title = view["title"].string(view["name"].text());
    const std::string_view scope = view["scope"].text();
    if (scope == "launch") {
        scene.subtitle = launch_subtitle(scene.context->table("launches"), scene.focus.launch);
    } else {
        scene.subtitle = scope == "kernel" ? shortened(scene.focus.kernel.value_or(""), longest_name)
                                           : std::string(base_name(scene.focus.input.value_or("")));
    }
    return !scene.rows.empty();
}

/// Trees first, then in the order of the report.
std::vector<Node> drawable_views(const Node& views, const Kinds& kinds) {
    std::vector<Node> drawable;
    for (const Node view : views) {
        if (std::find(kinds.begin(), kinds.end(), view["kind"].text()) != kinds.end()) {
            drawable.push_back(view);
        }
    }
    const auto rank = [](const Node& view) {
        return std::pair(view["kind"].text() != "tree", view["order"].number(100));
    };
    std::stable_sort(drawable.begin(), drawable.end(), [&](const Node& a, const Node& b) { return rank(a) < rank(b); });
    return drawable;
}

[[noreturn]] void refuse(const Node& views, const std::string& wanted, const std::vector<std::string>& available,
                         const Kinds& kinds) {
    const std::string others = available.empty() ? "" : " (available: " + join(available, ", ") + ")";
    for (const Node view : views) {
        const std::string_view kind = view["kind"].text();
        if (view["name"].text() != wanted) {
            continue;
        }
        if (std::find(kinds.begin(), kinds.end(), kind) != kinds.end()) {
            throw InputError(fmt::format("the view \"{}\" has nothing to show for this input{}", wanted, others));
        }
        throw InputError(fmt::format("the view \"{}\" is of the kind \"{}\", which this format cannot show{}", wanted,
                                     kind, others));
    }
    if (wanted.empty()) {
        throw InputError("nothing to draw: these results have no view of the kinds " + join(kinds, ", "));
    }
    const std::string hint = suggestion(wanted, available);
    throw InputError(fmt::format("no view is named \"{}\"{}{}", wanted, hint, contains(hint, others) ? "" : others));
}

} // namespace

Column Scene::required(std::string_view key) const {
    const Column found = column(key);
    if (!found) {
        throw InputError(fmt::format(R"(the view "{}" needs "{}" to name a column of the table "{}")",
                                     view["name"].text(), key, table.name()));
    }
    return found;
}

Scene choose_scene(const Context& context, const Kinds& kinds) {
    Scene scene;
    scene.context = &context;
    scene.description = context.description();
    const Table diagnostics = context.table("diagnostics");
    if (const RowList doubts = report::doubts(diagnostics); !doubts.empty()) {
        scene.doubt = report::diagnostic_text(diagnostics, doubts.front());
    }
    const std::vector<std::string> wanted =
        (context.option("view") ? context.option("view") : context.setting("view")).strings();
    const std::vector<Focus> representatives = representative_launches(context);
    const std::vector<Node> views = drawable_views(scene.description["views"], kinds);
    for (const Node& view : views) {
        const bool named = std::find(wanted.begin(), wanted.end(), view["name"].text()) != wanted.end();
        if ((named || wanted.empty()) && aim(scene, view, representatives)) {
            return scene;
        }
    }
    std::vector<std::string> available;
    for (const Node& view : views) {
        if (aim(scene, view, representatives)) {
            available.push_back(view["name"].string());
        }
    }
    refuse(scene.description["views"], wanted.empty() ? "" : wanted.front(), available, kinds);
}

std::string xml_escaped(std::string_view text) {
    using Rule = std::pair<std::string_view, std::string_view>;
    std::string escaped = printable(text);
    for (const auto& [raw, safe] : {Rule{"&", "&amp;"}, Rule{"<", "&lt;"}, Rule{">", "&gt;"}, Rule{"\"", "&quot;"},
                                    Rule{"\ufffe", "\ufffd"}, Rule{"\uffff", "\ufffd"}}) {
        escaped = replace_all(escaped, raw, safe);
    }
    return escaped;
}

} // namespace stallscope::image
