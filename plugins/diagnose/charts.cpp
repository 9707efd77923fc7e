#include "charts.hpp"

namespace stallscope::diagnose {
namespace {

/// "tensor_bf16" becomes "tensor BF16".
std::string arithmetic_label(std::string_view kind) {
    std::vector<std::string> parts;
    for (const std::string_view word : split(kind, '_')) {
        std::string& part = parts.emplace_back(word);
        if (std::any_of(word.begin(), word.end(), is_digit)) {
            std::transform(word.begin(), word.end(), part.begin(), [](char letter) {
                return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
            });
        }
    }
    return join(parts, " ");
}

struct Arithmetic {
    std::string label;
    Column done;
    Column peak;
};

std::vector<Arithmetic> kinds_of_arithmetic(const Table& quantities) {
    constexpr std::string_view prefix = "peak_flops_";
    std::vector<Arithmetic> kinds;
    for (const Column& peak : quantities.columns()) {
        if (peak.name().starts_with(prefix)) {
            const std::string kind(peak.name().substr(prefix.size()));
            kinds.push_back({arithmetic_label(kind), quantities["flops_" + kind], peak});
        }
    }
    return kinds;
}

Rows resources_of(const Facts& facts) {
    Rows rows("resources", {{"launch", Type::int64},
                            {"resource", Type::text},
                            {"label", Type::text},
                            {"busy", Type::real, "share", "measured"}});
    std::vector<std::pair<std::int32_t, std::int32_t>> codes;
    for (const Facts::Busy& busy : facts.resources()) {
        std::string_view label = busy.resource.label;
        label.remove_prefix(label.starts_with("the ") ? 4 : 0);
        codes.emplace_back(rows[1].code_of(busy.resource.name), rows[2].code_of(label));
    }
    const Column launch = facts.quantities()["launch"];
    const std::size_t most = launch.size() * codes.size();
    rows[0].cells<std::int64_t>().reserve(most);
    rows[1].cells<std::int32_t>().reserve(most);
    rows[2].cells<std::int32_t>().reserve(most);
    rows[3].cells<double>().reserve(most);
    for (std::size_t row = 0; row < launch.size(); ++row) {
        for (std::size_t at = 0; at < codes.size(); ++at) {
            if (const Column& share = facts.resources()[at].measured; share.has(row)) {
                rows[0].push(launch.integer(row));
                rows[1].cells<std::int32_t>().push_back(codes[at].first);
                rows[2].cells<std::int32_t>().push_back(codes[at].second);
                rows[3].push(share.number(row));
            }
        }
    }
    return rows;
}

std::pair<Rows, Rows> roofline_of(const Table& quantities) {
    Rows points("roofline", {{"launch", Type::int64},
                             {"arithmetic", Type::text},
                             {"intensity", Type::real, "op/byte", "derived"},
                             {"rate", Type::real, "op/s", "derived"},
                             {"share_of_roof", Type::real, "share", "derived"}});
    Rows ceilings("ceilings",
                  {{"launch", Type::int64}, {"label", Type::text}, {"kind", Type::text}, {"value", Type::real}});
    const std::vector<Arithmetic> kinds = kinds_of_arithmetic(quantities);
    const Column launch = quantities["launch"];
    const Column duration = quantities["duration_ns"];
    const Column read = quantities["dram_read_bytes"];
    const Column written = quantities["dram_write_bytes"];
    const Column moved = quantities["dram_bytes"];
    const Column bandwidth = quantities["peak_dram_bytes"];
    for (std::size_t row = 0; row < launch.size(); ++row) {
        const double bytes = number_or(read.number(row) + written.number(row), moved.number(row));
        const bool drawable =
            bytes > 0 && duration.number(row) > 0 && bandwidth.number(row) > 0 &&
            std::any_of(kinds.begin(), kinds.end(), [&](const Arithmetic& kind) { return kind.done.number(row) > 0; });
        if (!drawable) {
            continue;
        }
        ceilings.add(launch.integer(row), "DRAM", "bandwidth", bandwidth.number(row));
        for (const Arithmetic& kind : kinds) {
            const double peak = kind.peak.number(row);
            if (peak > 0) {
                ceilings.add(launch.integer(row), kind.label, "compute", peak);
            }
            if (const double done = kind.done.number(row); done > 0) {
                const double rate = 1e9 * done / duration.number(row);
                points.add(launch.integer(row), kind.label, done / bytes, rate,
                           rate / std::min(peak, bandwidth.number(row) * done / bytes));
            }
        }
    }
    return {std::move(points), std::move(ceilings)};
}

void add_resources(Context& context, Rows rows) {
    if (rows.size() == 0 || context.table("resources")) { // the profiler may have names of its own for them
        return;
    }
    rows.describe("compare", Json::object().set("by", Json::list({"resource"})).set("values", Json::list({"busy"})));
    context.append(std::move(rows));
    context.show(View("bars", "resources", "resources", "Busy share of each resource")
                     .per_launch()
                     .headline()
                     .set("order", 20)
                     .set("label", "label")
                     .list("values", {"busy"})
                     .set("max", 1)
                     .set("sort", "-busy")
                     .set("limit", 5));
}

void add_roofline(Context& context, Rows points, Rows ceilings) {
    if (points.size() == 0) {
        return;
    }
    context.append(std::move(points));
    context.append(std::move(ceilings));
    context.show(View("roofline", "roofline", "roofline", "Roofline")
                     .per_launch()
                     .set("order", 60)
                     .set("x", "intensity")
                     .set("y", "rate")
                     .set("label", "arithmetic")
                     .set("ceilings", "ceilings"));
}

} // namespace

Charts charts_of(const Facts& facts) {
    auto [points, ceilings] = roofline_of(facts.quantities());
    return {resources_of(facts), std::move(points), std::move(ceilings)};
}

void add_charts(Context& context, Charts charts) {
    add_resources(context, std::move(charts.resources));
    add_roofline(context, std::move(charts.roofline), std::move(charts.ceilings));
}

} // namespace stallscope::diagnose
