#include "details.hpp"

#include <unordered_set>

namespace stallscope::html {
namespace {

using Keys = std::vector<std::string>;

std::vector<Slice*> slices_in(std::vector<SlicedView>& views, std::string_view scope) {
    std::vector<Slice*> slices;
    for (SlicedView& view : views) {
        for (Slice* slice : {&view.rows, &view.side}) {
            if (slice->scope == scope) {
                slices.push_back(slice);
            }
        }
    }
    return slices;
}

/// The launch or input that stands for each kernel, then that of each kernel's slowest launch.
Keys telling_keys(const Context& context, std::string_view scope) {
    Keys keys;
    for (const Focus& focus : representative_launches(context)) {
        keys.push_back(scope == "launch" ? std::to_string(*focus.launch) : *focus.input);
    }
    const Table launches = context.table("launches");
    const Column key = launches[scope];
    RowList rows = rows_in_focus({}, launches, {});
    sort_rows(rows, launches, launches["duration_ns"] ? "-duration_ns" : "-cycles");
    for (const RowGroup& kernel : group_rows(rows, launches["kernel"])) {
        keys.push_back(key.string(kernel.rows.front()));
    }
    return keys;
}

} // namespace

Details keep_details(const Context& context, std::vector<SlicedView>& views, std::string_view scope, std::size_t most,
                     std::size_t most_cells) {
    const std::vector<Slice*> slices = slices_in(views, scope);
    TextMap<std::size_t> cells_of;
    Keys all;
    for (const Slice* slice : slices) {
        for (const Part& part : slice->parts) {
            if (!cells_of.contains(part.key)) {
                all.push_back(part.key);
            }
            cells_of[part.key] += part.rows.size() * slice->columns.size();
        }
    }
    Keys candidates = telling_keys(context, scope);
    std::erase_if(candidates, [&](const std::string& key) { return !cells_of.contains(key); });
    // The first few of thousands of launches tell nothing that their kernel's representative does not.
    if (all.size() <= most || candidates.empty() || scope == "input") {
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
    for (Slice* slice : slices) {
        std::erase_if(slice->parts, [&](const Part& part) { return !is_kept.contains(part.key); });
    }
    return {kept, all.size() - kept.size()};
}

} // namespace stallscope::html
