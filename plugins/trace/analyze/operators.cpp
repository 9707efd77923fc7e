// GPU time by the operator, shapes and ranges that launched it.
#include "analyses.hpp"

namespace stallscope::trace {
namespace {

using Sizes = std::vector<double>;

/// The tensors of a `detail` such as "bf16[4,8] bf16[8,2]".
std::vector<Sizes> tensors_of(std::string_view detail) {
    std::vector<Sizes> tensors;
    for (const std::string_view tensor : words(detail)) {
        if (const std::size_t open = tensor.find('['); open != std::string_view::npos) {
            Sizes& sizes = tensors.emplace_back();
            for (const std::string_view size : split(tensor.substr(open + 1), ',')) {
                std::from_chars(size.data(), size.data() + size.size(), sizes.emplace_back(absent_number));
            }
        }
    }
    return tensors;
}

/// Two for each multiply-add of the product of the first two neighbours that fit. A bias comes before them.
double product_flops(const std::vector<Sizes>& tensors, std::size_t dimensions, bool has_bias) {
    const std::size_t first = has_bias && tensors.size() > 2 ? 1 : 0;
    if (tensors.size() < first + 2 || tensors[first].size() != dimensions || tensors[first + 1].size() != dimensions) {
        return absent_number;
    }
    double flops = 2 * tensors[first + 1].back();
    for (const double size : tensors[first]) {
        flops *= size;
    }
    return flops;
}

/// Two products forward and five backward, as the FlashAttention papers count. A causal mask leaves out a triangle.
double attention_flops(std::string_view name, const std::vector<Sizes>& tensors, bool causal) {
    const bool backward = contains(name, "backward");
    const std::size_t first = backward ? 1 : 0; // the output's gradient
    if (tensors.size() < first + 3 ||
        std::any_of(tensors.begin(), tensors.begin() + static_cast<std::ptrdiff_t>(first) + 3,
                    [](auto& one) { return one.size() != 4; })) {
        return absent_number;
    }
    const std::size_t sequence =
        contains_any(name, {"scaled_dot_product", "cudnn"}) ? 2 : 1; // the other holds the heads
    const Sizes& query = tensors[first];
    const double queries = query[sequence];
    const double keys = tensors[first + 1][sequence];
    const double pairs = queries * keys * (causal && queries == keys ? 0.5 : 1);
    return 2 * query[0] * query[3 - sequence] * pairs * (query[3] + tensors[first + 2][3]) * (backward ? 2.5 : 1);
}

double flops_of(std::string_view name, std::string_view detail) {
    if (name == "aten::mm" || name == "aten::_scaled_mm" || name == "aten::_int_mm" || name == "aten::addmm" ||
        name == "aten::addmm_" || name == "aten::_addmm_activation") {
        return product_flops(tensors_of(detail), 2, contains(name, "addmm"));
    }
    if (name == "aten::bmm" || name == "aten::baddbmm" || name == "aten::baddbmm_") {
        return product_flops(tensors_of(detail), 3, contains(name, "baddbmm"));
    }
    const bool is_attention =
        name.starts_with("aten::") && contains_any(name, {"flash_attention", "efficient_attention", "cudnn_attention"});
    return is_attention ? attention_flops(name, tensors_of(detail), detail.ends_with(causal_mark)) : absent_number;
}

struct Total {
    std::size_t calls = 0;
    std::size_t launches = 0;
    double time = 0;
    double host_time = 0;
    Id longest = none;
};

template <class Key> std::vector<std::pair<Key, Total>> longest_first(const std::map<Key, Total>& totals) {
    std::vector<std::pair<Key, Total>> sorted(totals.begin(), totals.end());
    std::stable_sort(sorted.begin(), sorted.end(), [](auto& a, auto& b) { return a.second.time > b.second.time; });
    return sorted;
}

Json titles() {
    return Json::object().set("gpu_ns", "GPU time").set("host_ns", "host time").set("flops_per_s", "FLOP/s");
}

} // namespace

void write_operators(Context& context, const Timeline& timeline) {
    std::map<std::pair<std::string_view, std::string_view>, Total> totals;
    std::vector<bool> seen(timeline.spans.size());
    double all = 0;
    bool has_operators = false;
    for (const Lane& lane : timeline.lanes) {
        for (const Id id : lane.work) {
            const Span& work = timeline[id];
            const Id owner = work.op != none ? work.op : work.parent;
            Total& total =
                totals[{owner == none ? "(no call recorded)" : timeline.name(owner), timeline.detail(work.op)}];
            if (owner != none && !seen[static_cast<std::size_t>(owner)]) {
                seen[static_cast<std::size_t>(owner)] = true;
                ++total.calls;
            }
            ++total.launches;
            total.time += work.duration();
            total.longest =
                total.longest == none || work.duration() > timeline[total.longest].duration() ? id : total.longest;
            all += work.duration();
            has_operators |= work.op != none;
        }
    }
    Rows rows("operators", {text_field("input"),
                            text_field("operator"),
                            text_field("shapes"),
                            {"calls", Type::int64},
                            {"launches", Type::int64},
                            time_field("gpu_ns"),
                            {"share", Type::real, "share", "derived"},
                            {"flops", Type::real, "", "derived"},
                            {"flops_per_s", Type::real, "op/s", "derived"},
                            text_field("longest_kernel")});
    double in_graphs = 0;
    for (const auto& [key, total] : longest_first(totals)) {
        const double flops = flops_of(key.first, key.second) * static_cast<double>(total.calls);
        rows.add(absent, key.first, unless_empty(key.second), total.calls, total.launches, total.time, total.time / all,
                 flops, total.time > 0 ? 1e9 * flops / total.time : absent_number, timeline.name(total.longest));
        in_graphs += contains(key.first, "GraphLaunch") ? total.time : 0;
    }
    context.append(rows);
    context.show(View("table", "operators", "operators", "GPU time by operator and shapes")
                     .per_input()
                     .set("section", "Operators")
                     .set("order", 30)
                     .set("limit", 10)
                     .list("columns", {"operator", "shapes", "calls", "gpu_ns", "share", "flops_per_s"})
                     .set("titles", titles()));
    if (has_operators && 2 * in_graphs > all) {
        context.note({}, "most GPU time is in graph launches, whose kernels have no operator or shapes; trace a step "
                         "without the graph to see those");
    }
}

void write_ranges(Context& context, const Timeline& timeline) {
    std::unordered_map<Id, Total> inside;
    for (const Lane& lane : timeline.lanes) {
        for (const Id id : lane.work) {
            Total& total = inside[timeline[id].range];
            ++total.launches;
            total.time += timeline[id].duration();
        }
    }
    std::map<std::string_view, Total> totals;
    for (auto at = timeline.host.rbegin(); at != timeline.host.rend(); ++at) { // from the inside out
        const Span& range = timeline[*at];
        if (range.kind != Kind::range) {
            continue;
        }
        const Total own = inside[*at];
        inside[range.range].launches += own.launches;
        inside[range.range].time += own.time;
        const std::string_view name = timeline.name(*at);
        if (name != timeline.name(range.range)) {
            Total& total = totals[name.starts_with("ProfilerStep#") ? "ProfilerStep" : name];
            total = {total.calls + 1, total.launches + own.launches, total.time + own.time,
                     total.host_time + range.duration()};
        }
    }
    Rows rows("ranges", {text_field("input"),
                         text_field("range"),
                         {"calls", Type::int64},
                         {"launches", Type::int64},
                         time_field("gpu_ns"),
                         time_field("host_ns")});
    for (const auto& [name, total] : longest_first(totals)) {
        rows.add(absent, name, total.calls, total.launches, total.time, total.host_time);
    }
    context.append(rows);
    context.show(View("table", "ranges", "ranges", "GPU time launched inside each range")
                     .per_input()
                     .set("section", "Operators")
                     .set("order", 31)
                     .set("limit", 10)
                     .list("columns", {"range", "calls", "launches", "gpu_ns", "host_ns"})
                     .set("titles", titles()));
}

} // namespace stallscope::trace
