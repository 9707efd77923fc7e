#include "details.hpp"

#include <stallscope/kernels.hpp>

#include <unordered_set>

namespace stallscope::html {
namespace {

using Keys = std::vector<std::string>;

/// What each ranking of the run leads to, such as the kernels by time and the fixes by what they save.
std::vector<Keys> ranked_keys(const Context& context, const std::vector<SlicedView>& views, std::string_view scope,
                              std::size_t most) {
    std::vector<Keys> rankings(1);
    for (const Focus& focus : representative_launches(context)) {
        const std::string name = (scope == "kernel" ? focus.kernel : focus.input).value_or("");
        rankings.front().push_back(scope == "launch" ? std::to_string(focus.launch.value_or(0)) : name);
    }
    for (const SlicedView& sliced : views) {
        const Column key = sliced.table[scope];
        const bool is_ranking = sliced.view["limit"] || sliced.view["kind"].text() == "findings";
        if (key && is_ranking && sliced.rows.scope == "run" && !sliced.rows.parts.empty()) {
            const RowList& rows = sliced.rows.parts.front().rows;
            Keys& keys = rankings.emplace_back();
            for (const std::size_t row : std::span(rows).first(std::min(most, rows.size()))) {
                keys.push_back(key.string(row));
            }
        }
    }
    return rankings;
}

/// The head of every ranking in turn, then each kernel's slowest launch.
Keys telling_keys(const Context& context, const std::vector<SlicedView>& views, std::string_view scope,
                  std::size_t most) {
    const std::vector<Keys> rankings = ranked_keys(context, views, scope, most);
    Keys keys;
    for (std::size_t rank = 0; rank < std::max(most, rankings.front().size()); ++rank) {
        const std::size_t before = keys.size();
        for (const Keys& ranking : rankings) {
            if (rank < ranking.size()) {
                keys.push_back(ranking[rank]);
            }
        }
        if (keys.size() == before) {
            break;
        }
    }
    const Table launches = context.table("launches");
    const Column key = launches[scope];
    RowList rows = rows_in_focus({}, launches, {});
    sort_rows(rows, launches, "-" + std::string(launch_cost(launches).name()));
    for (const RowGroup& kernel : group_rows(rows, launches["kernel"])) {
        keys.push_back(key.string(kernel.rows.front()));
    }
    return keys;
}

template <class Views, class Visit> void for_each_slice(Views& views, std::string_view scope, Visit visit) {
    for (auto& sliced : views) {
        if (sliced.rows.scope == scope) {
            visit(sliced.rows);
        }
        for (auto& [key, side] : sliced.sides) {
            if (side.scope == scope) {
                visit(side);
            }
        }
    }
}

} // namespace

Details choose_details(const Context& context, const std::vector<SlicedView>& views, std::string_view scope,
                       std::size_t most, std::size_t most_cells) {
    std::unordered_map<std::string_view, std::size_t> cells_of;
    std::vector<std::string_view> all;
    for_each_slice(views, scope, [&](const Slice& slice) {
        for (const Part& part : slice.parts) {
            const auto [found, added] = cells_of.try_emplace(part.key);
            all.resize(all.size() + (added ? 1 : 0), part.key);
            found->second += part.rows.size() * slice.columns.size();
        }
    });
    if (all.empty()) {
        return {};
    }
    Keys candidates = telling_keys(context, views, scope, most);
    const auto has_rows = [&](const std::string& key) { return cells_of.contains(key); };
    const Keys without_rows(std::stable_partition(candidates.begin(), candidates.end(), has_rows), candidates.end());
    candidates.resize(candidates.size() - without_rows.size());
    // The first few of thousands of launches tell nothing that their kernel's representative does not.
    if (all.size() <= most || candidates.empty() || scope != "launch") {
        candidates.insert(candidates.end(), all.begin(), all.end());
    }

    Keys kept;
    std::unordered_set<std::string> is_kept;
    std::size_t cells = 0;
    for (const std::string& key : candidates) {
        if (kept.size() < most && cells < most_cells && is_kept.insert(key).second) {
            kept.push_back(key);
            cells += cells_of[key];
        }
    }
    const std::size_t omitted = all.size() - kept.size();
    // Where others were left out, the page must know that these were not: there is nothing to show of them.
    for (const std::string& key :
         std::span(without_rows).first(omitted == 0 ? 0 : std::min(most, without_rows.size()))) {
        if (is_kept.insert(key).second) {
            kept.push_back(key);
        }
    }
    return {kept, omitted};
}

void keep_details(std::vector<SlicedView>& views, std::string_view scope, const Details& details) {
    const std::unordered_set<std::string> is_kept(details.kept.begin(), details.kept.end());
    for_each_slice(views, scope, [&](Slice& slice) {
        std::erase_if(slice.parts, [&](const Part& part) { return !is_kept.contains(part.key); });
    });
}

} // namespace stallscope::html
