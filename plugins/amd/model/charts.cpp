#include "analyzers.hpp"
#include "scope.hpp"

#include <stallscope/display.hpp>
#include <stallscope/kernels.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <set>

namespace stallscope::amd {
namespace {

constexpr std::size_t most_kernels = 10;

/// Short enough for an axis, and unique through the kernel's rank.
std::string short_label(std::string_view kernel, std::size_t rank) {
    constexpr std::size_t width = 26;
    kernel.remove_prefix(kernel.starts_with("void ") ? 5 : 0);
    return fmt::format("{}: {}", rank, shortened(kernel, width));
}

class Roofline {
public:
    Roofline(Context& context, const Names& names) : context_(&context), names_(&names) {
        for (const std::string& type : context.option("roofline_types").strings()) {
            types_.insert(checked_type(type));
        }
        picks_types_ = types_.empty();
        if (picks_types_) {
            types_.insert("FP32");
        }
    }

    void add_kernel(const KernelGroup& group) {
        constexpr double notable_share = 0.1;
        Scope scope(*names_, &group.rows);
        const double operations = scope.evaluate(model_["operations"]).number();
        if (std::isnan(operations)) {
            return;
        }
        const double timed_operations = scope.evaluate(model_["timed_operations"]).number();
        const double rate = group.total > 0 ? timed_operations / group.total * 1e9 : absent_number;
        for (const Node level : model_["levels"]) {
            const double bytes = scope.evaluate(level).number();
            points_.add(group.name, level.key(), bytes > 0 ? operations / bytes : absent_number, rate);
        }
        has_arithmetic_ = has_arithmetic_ || rate > 0;
        for (const Node ceiling : model_["ceilings"]) {
            if (picks_types_ && scope.evaluate(ceiling["done"]).number() > notable_share * operations) {
                types_.insert(ceiling["type"].text());
            }
        }
    }

    void finish() {
        if (points_.size() == 0) {
            return;
        }
        Rows ceilings(
            "machine_ceilings",
            {{"label", Type::text}, {"kind", Type::text}, {"value"}, {"basis", Type::text}, {"input", Type::text}});
        Scope scope(*names_);
        for (const Node ceiling : model_["ceilings"]) {
            const double measured = scope.evaluate(ceiling["measured"]).number();
            const double value = measured > 0 ? measured : scope.evaluate(ceiling["assumed"]).number();
            if (value > 0 && (!ceiling["type"] || types_.contains(ceiling["type"].text()))) {
                ceilings.add(ceiling["label"].text(), ceiling["type"] ? "compute" : "bandwidth", 1e9 * value,
                             measured > 0 ? "measured" : "assumed");
            }
        }
        context_->append(points_);
        context_->append(ceilings);
        if (has_arithmetic_) {
            context_->show(View("roofline", "kernel-roofline", "kernel_roofline", "Roofline of the busiest kernels")
                               .per_input()
                               .set("order", 61)
                               .set("x", "intensity")
                               .set("y", "rate")
                               .set("label", "kernel")
                               .set("series", "level")
                               .set("ceilings", "machine_ceilings"));
        }
    }

private:
    std::string_view checked_type(const std::string& typed) const {
        std::vector<std::string> known;
        for (const Node ceiling : model_["ceilings"]) {
            const std::string_view type = ceiling["type"].text();
            if (!type.empty() && equal_ignoring_case(type, typed)) {
                return type;
            }
            if (!type.empty() && std::find(known.begin(), known.end(), type) == known.end()) {
                known.emplace_back(type);
            }
        }
        throw InputError(fmt::format("--roofline-data-type: no type named \"{}\"{}", typed, suggestion(typed, known)));
    }

    Context* context_;
    const Names* names_;
    Node model_ = context_->config("amd", "roofline.yaml");
    std::set<std::string_view> types_;
    bool picks_types_ = false;
    bool has_arithmetic_ = false;
    Rows points_{"kernel_roofline",
                 {{"kernel", Type::text},
                  {"level", Type::text},
                  {"intensity", Type::real, "op/byte", "derived"},
                  {"rate", Type::real, "op/s", "derived"},
                  {"input", Type::text}}};
};

void add_channels(Rows& rows, const Names& names, const KernelGroup& group, std::size_t rank) {
    constexpr double most_channels = 4096;
    struct Channel {
        int number;
        double requests;
        double hit_rate;
    };
    const auto sum = [&](std::string_view counter, int channel) {
        const Column column = names.column(fmt::format("{}[{}]", counter, channel));
        double total = column ? 0 : absent_number;
        for (std::size_t at = 0; column && at < group.rows.size(); ++at) {
            total += column.has(group.rows[at]) ? column.number(group.rows[at]) : 0;
        }
        return total;
    };
    std::vector<Channel> channels;
    double total = 0;
    for (int number = 0; number < std::min(names.figure("$total_l2_chan"), most_channels); ++number) {
        const double hits = sum("TCC_HIT", number);
        const double looked_up = hits + sum("TCC_MISS", number);
        const double counted = sum("TCC_REQ", number);
        if (const double requests = std::isnan(counted) ? looked_up : counted; !std::isnan(requests)) {
            channels.push_back({number, requests, hits / looked_up});
            total += requests;
        }
    }
    for (const Channel& channel : channels) {
        rows.add(group.name, short_label(group.name, rank), channel.number, channel.requests,
                 channel.requests * static_cast<double>(channels.size()) / total, channel.hit_rate);
    }
}

void show_channels(Context& context) {
    const auto heat_map = [](std::string_view name, std::string_view title, std::string_view value) {
        return View("heatmap", name, "l2_channels", title)
            .per_input()
            .set("section", "Memory")
            .set("x", "channel")
            .set("y", "label")
            .set("value", value)
            .set("x_title", "L2 channel")
            .set("x_group", "channel");
    };
    context.show(heat_map("channels", "Requests of each L2 channel, against the kernel's mean", "load")
                     .set("order", 71)
                     .set("note", "A channel far above the others is a queue: addresses stride by a power of two, or "
                                  "many waves share few."));
    context.show(heat_map("channel-hits", "Hit rate of each L2 channel", "hit_rate").set("order", 72));
}

} // namespace

Spec Charts::spec() {
    return {.name = "amd-charts",
            .help = "The roofline of the busiest AMD kernels, and their spread over the L2 channels",
            .options = {{"roofline_types", "text[]",
                         "The data types whose peaks are drawn; by default FP32 and those in use"}},
            .needs = {"launches", "counters", "system"},
            .makes = {"kernel_roofline", "machine_ceilings", "l2_channels"}};
}

void Charts::analyze(Context& context) {
    const Names names = Names::for_model(context);
    const std::vector<KernelGroup> groups = group_kernels(context.table("launches"));
    Roofline roofline(context, names);
    Rows channels("l2_channels", {{"kernel", Type::text},
                                  {"label", Type::text},
                                  {"channel", Type::int32, "id"},
                                  {"requests", Type::real, "", "measured"},
                                  {"load", Type::real, "x", "derived"},
                                  {"hit_rate", Type::real, "share", "derived"},
                                  {"input", Type::text}});
    for (std::size_t rank = 0; rank < std::min(groups.size(), most_kernels); ++rank) {
        roofline.add_kernel(groups[rank]);
        add_channels(channels, names, groups[rank], rank);
    }
    roofline.finish();
    if (channels.size() != 0) {
        context.append(channels);
        show_channels(context);
    }
}

} // namespace stallscope::amd
