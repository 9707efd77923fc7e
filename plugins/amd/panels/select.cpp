#include "analyzers.hpp"
#include "display_options.hpp"

#include <stallscope/kernels.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/statistics.hpp>

#include <boost/core/demangle.hpp>

#include <map>
#include <set>

namespace stallscope::amd {
namespace {

/// How many times each row of `launches` counts: 0 if it is filtered out.
using Weights = std::vector<std::int32_t>;

struct TopKernel {
    std::string name;
    std::vector<double> durations{};
    double total = 0;
};

/// A filter given once serves every input; given once for each input, each has its own.
std::string filter_for_input(const Context& context, std::string_view option, std::string_view flag) {
    const std::vector<std::string> uses = context.option(option).strings();
    const auto inputs = static_cast<std::size_t>(context.setting("input_count").integer(1));
    if (uses.size() <= 1 || inputs == 1) {
        return join(uses, ",");
    }
    if (uses.size() != inputs) {
        throw InputError(fmt::format("{} is given {} times for {} paths; give it once, or once for each", flag,
                                     uses.size(), inputs));
    }
    return uses[static_cast<std::size_t>(context.setting("input_index").integer())];
}

std::vector<std::string_view> items(std::string_view filter) {
    std::vector<std::string_view> found;
    for (const std::string_view item : split(filter, ',')) {
        const std::vector<std::string_view> parts = words(item);
        found.insert(found.end(), parts.begin(), parts.end());
    }
    return found;
}

/// Demangles a name, and leaves out what lies `depth` or more angle brackets deep.
std::string short_name(std::string_view name, std::int64_t depth) {
    const std::size_t symbol_end = name.starts_with("_Z") ? std::min(name.find_first_of(". "), name.size()) : 0;
    const std::string symbol(name.substr(0, symbol_end));
    const std::string full = boost::core::demangle(symbol.c_str()).append(name.substr(symbol_end));
    std::string kept;
    std::int64_t level = 0;
    for (const char letter : full) {
        level -= letter == '>' && level > 0 ? 1 : 0;
        if (level < depth) {
            kept += letter;
        }
        level += letter == '<' ? 1 : 0;
    }
    return kept;
}

void shorten_names(Context& context) {
    constexpr std::int64_t unchanged = 5;
    const std::int64_t depth = context.option("kernel_verbose").integer();
    if (depth < 1 || depth > unchanged) {
        throw InputError(fmt::format("--kernel-verbose: expected 1 to 5, not {}", depth));
    }
    if (depth == unchanged) {
        return;
    }
    Rows names("launches", {{"kernel", Type::text}});
    std::vector<std::int32_t>& codes = names[0].cells<std::int32_t>();
    codes.resize(context.table("launches").rows());
    for (const KernelGroup& group : group_kernels(context.table("launches"))) {
        const std::int32_t code = names[0].code_of(short_name(group.name, depth));
        std::for_each(group.rows.begin(), group.rows.end(), [&](std::size_t row) { codes[row] = code; });
    }
    context.set_columns(names);
}

Weights dispatch_weights(const Table& launches, std::string_view filter) {
    Weights weights(launches.rows(), filter.empty() ? 1 : 0);
    const Column dispatch = launches["dispatch"];
    std::map<std::int64_t, std::size_t> rows;
    for (std::size_t row = 0; !filter.empty() && row < launches.rows(); ++row) {
        rows[dispatch.integer(row).value_or(-1)] = row;
    }
    const std::string joined = replace_all(replace_all(filter, "> ", ">"), ">,", ">");
    for (const std::string_view item : items(joined)) {
        const bool above = item.starts_with('>');
        const auto number = parse_integer(item.substr(above ? 1 : 0));
        if (!number) {
            throw InputError(fmt::format(R"(--dispatch: expected a number or "> N", not "{}")", item));
        }
        const auto [first, last] = above ? std::pair(rows.upper_bound(*number), rows.end()) : rows.equal_range(*number);
        if (first == last) {
            throw InputError(fmt::format("--dispatch: there is no dispatch {}; the last is {}", item,
                                         rows.empty() ? 0 : rows.rbegin()->first));
        }
        std::for_each(first, last, [&](const auto& entry) { ++weights[entry.second]; });
    }
    return weights;
}

void keep_gpus(const Table& launches, std::string_view filter, Weights& weights) {
    if (filter.empty()) {
        return;
    }
    const std::vector<std::string_view> wanted = items(filter);
    const Column gpu = launches["gpu_id"];
    std::set<std::string, std::less<>> known;
    for (std::size_t row = 0; row < weights.size(); ++row) {
        const std::string& id = *known.insert(gpu.string(row)).first;
        weights[row] *= std::find(wanted.begin(), wanted.end(), id) != wanted.end() ? 1 : 0;
    }
    for (const std::string_view id : wanted) {
        if (!known.contains(id)) {
            throw InputError(fmt::format("--gpu-id: no dispatch ran on GPU {} (available: {})", id, join(known, ", ")));
        }
    }
}

std::vector<TopKernel> top_kernels(const Table& launches, const Weights& weights) {
    const Column duration = launches["duration_ns"];
    const Column recorded = launches["recorded_ns"]; // rocprof-compute's table counts a time of 0
    std::vector<TopKernel> kernels;
    for (const KernelGroup& group : group_kernels(launches)) {
        TopKernel kernel{std::string(group.name)};
        for (const std::size_t row : group.rows) {
            kernel.durations.insert(kernel.durations.end(), static_cast<std::size_t>(weights[row]),
                                    recorded.number(row) == 0 ? 0 : duration.number(row));
            kernel.total += duration.has(row) ? weights[row] * duration.number(row) : 0;
        }
        if (!kernel.durations.empty()) {
            kernels.push_back(std::move(kernel));
        }
    }
    std::sort(kernels.begin(), kernels.end(), [](const TopKernel& a, const TopKernel& b) {
        return a.total > b.total || (!(a.total < b.total) && a.name < b.name);
    });
    return kernels;
}

std::set<std::string_view> kernels_at(const std::vector<TopKernel>& kernels, std::string_view positions) {
    std::set<std::string_view> names;
    for (const std::string_view number : items(positions)) {
        const auto position = static_cast<std::size_t>(parse_integer(number).value_or(-1));
        if (position >= kernels.size()) {
            throw InputError(
                fmt::format("--kernel: there is no kernel {}; --list-stats shows the {} that there are, from 0", number,
                            kernels.size()));
        }
        names.insert(kernels[position].name);
    }
    return names;
}

void write_top_kernels(Context& context, const std::vector<TopKernel>& kernels) {
    const DisplayOptions display(context);
    const std::string unit = display.time_unit();
    Rows rows("top_kernels", {{"position", Type::int64, "id"},
                              {"kernel", Type::text},
                              {"count", Type::int64},
                              {"sum_" + unit},
                              {"mean_" + unit},
                              {"median_" + unit},
                              {"percent"},
                              {"input", Type::text}});
    double total = 0;
    std::for_each(kernels.begin(), kernels.end(), [&](const TopKernel& kernel) { total += kernel.total; });
    for (const TopKernel& kernel : kernels) {
        const std::vector<double> known = sorted_present(kernel.durations);
        const double sum = known.empty() ? absent_number : display.in_time_unit(kernel.total);
        const double mean = sum / static_cast<double>(known.size());
        const double middle = display.in_time_unit(quantile(known, 0.5));
        const double percent = kernel.total / total * 100;
        rows.add(rows.size(), kernel.name, kernel.durations.size(), sum, mean, middle, percent);
    }
    context.append(rows);
}

void write_nodes(Context& context) {
    const Column node = context.table("launches")["node"];
    std::map<std::string_view, std::size_t> dispatches;
    for (std::size_t row = 0; row < node.size(); ++row) {
        ++dispatches[node.text(row)];
    }
    Rows rows("nodes", {{"node", Type::text}, {"dispatches", Type::int64}, {"input", Type::text}});
    for (const auto& [name, count] : dispatches) {
        rows.add(name, count);
    }
    context.append(rows);
    context.show(
        View("table", "nodes", "nodes", "Nodes").per_input().headline().list("columns", {"node", "dispatches"}));
    if (dispatches.empty()) {
        context.warn("", "--list-nodes: this is one workload, with no node folders below it");
    }
}

void show_tables(Context& context) {
    const DisplayOptions display(context);
    const std::string unit = display.time_unit();
    const bool listing = context.option("list_stats").flag();
    const auto show = [&](std::string_view id, View view) {
        view.per_input().set("section", "Run").set("headline", listing || asks_for(context, id));
        context.show(listing ? view : view.set("limit", context.option("max_stat_num").integer()));
    };
    show("0.1", View("table", "top-kernels", "top_kernels", "0.1 Top kernels")
                    .set("order", run_section_order)
                    .set("decimals", display.decimals())
                    .list("columns",
                          {"position", "kernel", "count", "sum_" + unit, "mean_" + unit, "median_" + unit, "percent"})
                    .set("titles", Json::object().set("position", "-k")));
    show("0.2", View("table", "dispatches", "launches", "0.2 Dispatches")
                    .set("order", run_section_order + 1)
                    .list("columns", {"dispatch", "kernel", "gpu_id", "duration_ns"})
                    .set("titles", Json::object().set("dispatch", "-d")));
}

void keep_weighted(Context& context, const Weights& weights) {
    if (std::any_of(weights.begin(), weights.end(), [](std::int32_t weight) { return weight > 1; })) {
        Rows repeats("launches", {{"repeats", Type::int32}});
        repeats[0].cells<std::int32_t>() = weights;
        context.set_columns(repeats);
    }
    const auto dropped = static_cast<std::size_t>(std::count(weights.begin(), weights.end(), 0));
    if (dropped != 0 && dropped == weights.size()) {
        throw InputError("no dispatch passes all of --kernel, --dispatch and --gpu-id");
    }
    if (dropped != 0) {
        std::vector<std::uint8_t> keep(weights.size());
        std::transform(weights.begin(), weights.end(), keep.begin(), [](std::int32_t weight) { return weight > 0; });
        context.keep_rows("launches", keep);
    }
}

} // namespace

Spec Select::spec() {
    return {.name = "amd-select",
            .help = "Filters dispatches as rocprof-compute does, and ranks the kernels",
            .options = DisplayOptions::with(
                {{"kernels", "text[]", "Positions among the top kernels; one item, or one for each input"},
                 {"dispatches", "text[]", "Dispatches from 0, or \"> N\"; likewise"},
                 {"gpus", "text[]", "GPU ids; likewise"},
                 {"kernel_verbose", "integer",
                  "Demangle names, and cut template arguments this deep; 5 changes nothing", 5},
                 {"max_stat_num", "integer", "Rows printed of the kernels and dispatches", 10},
                 {"blocks", "text[]", "0, 0.1 or 0.2 prints the kernels and dispatches"},
                 {"list_stats", "bool", "Print all kernels and dispatches", false},
                 {"list_nodes", "bool", "Print the node folders", false}}),
            .needs = {"launches"},
            .makes = {"top_kernels", "nodes"}};
}

void Select::analyze(Context& context) {
    if (context.table("launches").rows() == 0) {
        return;
    }
    shorten_names(context);
    const Table launches = context.table("launches");
    Weights weights = dispatch_weights(launches, filter_for_input(context, "dispatches", "--dispatch"));
    keep_gpus(launches, filter_for_input(context, "gpus", "--gpu-id"), weights);
    const std::vector<TopKernel> kernels = top_kernels(launches, weights);
    if (const std::string filter = filter_for_input(context, "kernels", "--kernel"); !filter.empty()) {
        const std::set<std::string_view> picked = kernels_at(kernels, filter);
        const Column kernel = launches["kernel"];
        for (std::size_t row = 0; row < weights.size(); ++row) {
            weights[row] *= picked.contains(kernel.text(row)) ? 1 : 0;
        }
    }
    keep_weighted(context, weights);
    write_top_kernels(context, kernels);
    show_tables(context);
    if (context.option("list_nodes").flag()) {
        write_nodes(context);
    }
}

} // namespace stallscope::amd
