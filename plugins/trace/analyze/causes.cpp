// Prices each cause of a slow run by a replay without it, and words its evidence.
#include "analyses.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::trace {
namespace {

struct Gain {
    double low = absent_number;
    double likely = absent_number;
    double high = absent_number;
};

struct Suspect {
    std::string_view cause;
    Gain gain{};
    std::string evidence{};
    std::string_view site{};
    std::optional<std::int64_t> rank{};
};

constexpr std::string_view gpu_bound = "gpu-bound";
constexpr Gain no_gain{.likely = 1};

std::string duration(double time) { return format_value(time, "ns"); }
std::string percent(double share) { return format_fixed(100 * share, share < 0.095 ? 1 : 0) + "%"; }
std::string counted(double count, std::string_view one, std::string_view many) {
    return count < 1.5 ? fmt::format("{} {}", count < 0.95 ? "up to one" : "one", one)
                       : fmt::format("{} {}", format_fixed(count, 0), many);
}

/// The heaviest key that is not empty, and its weight.
std::pair<std::string_view, double> heaviest(const std::map<std::string_view, double>& weights) {
    std::pair<std::string_view, double> best;
    for (const auto& entry : weights) {
        if (!entry.first.empty() && entry.second > best.second) {
            best = entry;
        }
    }
    return best;
}

bool is_worthwhile(const Node& settings, const Suspect& suspect) {
    return suspect.gain.likely >=
           settings["causes"][suspect.cause]["worthwhile"].number(settings.required("worthwhile").number());
}

void write(Context& context, const std::vector<Suspect>& suspects) {
    const Node causes = context.config("trace", "causes.yaml")["causes"];
    const auto gain_field = [](const char* name) { return Field{name, Type::real, "x", "derived"}; };
    const auto rounded = [](double gain) { return std::round(100 * gain) / 100; };
    Rows rows("suspects", {text_field("scope"),
                           text_field("cause"),
                           gain_field("speedup"),
                           gain_field("speedup_low"),
                           gain_field("speedup_high"),
                           text_field("evidence"),
                           text_field("advice"),
                           text_field("function"),
                           text_field("file"),
                           {"line", Type::int64, "id"},
                           id_field("process_rank")});
    for (const Suspect& suspect : suspects) {
        std::string_view function = suspect.site;
        std::string_view file;
        std::optional<std::int64_t> line;
        const std::size_t close = function.find("): ");
        if (const std::size_t open = function.rfind('(', close);
            close != std::string_view::npos && open != std::string_view::npos) {
            if (std::int64_t number = 0;
                std::from_chars(&function[open + 1], &function[close], number).ptr == &function[close]) {
                line = number;
                file = function.substr(0, open);
                function.remove_prefix(close + 3);
            }
        }
        rows.add("run", suspect.cause, rounded(suspect.gain.likely), rounded(suspect.gain.low),
                 rounded(suspect.gain.high), suspect.evidence, causes[suspect.cause]["advice"].text(),
                 unless_empty(function), unless_empty(file), line, suspect.rank);
    }
    context.append(rows);
}

class Pricing {
public:
    Pricing(const Node& settings, const Timeline& timeline, const Blame& blame, const Straggler& straggler)
        : settings_(settings), timeline_(timeline), blame_(blame), straggler_(straggler), replay_(timeline),
          now_(replay_.step_time()), whole_(timeline.has_steps() ? "a step" : "the span") {}

    double replayed() const { return now_; }

    /// The causes that a replay can remove, the largest gain first.
    std::vector<Suspect> price_all() const {
        std::vector<Suspect> suspects;
        for (std::size_t at = 0; at < cause_names.size(); ++at) {
            const auto cause = static_cast<Cause>(at);
            if (!replay_.involves(cause) || !applies(cause)) {
                continue;
            }
            Suspect suspect{cause_names[at], price(cause), evidence(cause), heaviest(blame_[cause].sites).first};
            if (cause == Cause::straggler) {
                suspect.site = straggler_.site;
                suspect.rank = timeline_.ranks[static_cast<std::size_t>(straggler_.rank)].number;
            }
            if (std::isfinite(suspect.gain.high)) {
                suspects.push_back(std::move(suspect));
            }
        }
        std::stable_sort(suspects.begin(), suspects.end(),
                         [](auto& a, auto& b) { return a.gain.likely > b.gain.likely; });
        return suspects;
    }

    double compute_share() const {
        return timeline_.per_step([](const Lane& lane, double start, double end) {
            return lane.compute.within(start, end);
        }) / timeline_.step_time();
    }
    std::string_view whole() const { return whole_; }

private:
    bool applies(Cause cause) const {
        if (cause == Cause::small) {
            return 2 * blame_[cause].count > blame_.launches && blame_[cause].count >= 10;
        }
        return cause != Cause::straggler || straggler_.rank != none;
    }

    double gain(Cause cause, double strength) const {
        return std::max(1.0, now_ / replay_.step_time({cause, strength}));
    }

    /// The time that the work of a cause takes on its own engine, which no overlap shortens.
    double engine_time(Cause cause) const {
        if (cause == Cause::communication && straggler_.transfer > 0) {
            return straggler_.transfer / timeline_.measured_steps;
        }
        double total = 0;
        for (const Lane& lane : timeline_.lanes) {
            for (const Id id : lane.work) {
                const Span& work = timeline_[id];
                const bool is_own = cause == Cause::communication ? work.kind == Kind::collective
                                                                  : is_copy(work.kind) && work.role == Role::other;
                total += is_own && lane.is_measured(work.start) ? work.duration() : 0;
            }
        }
        return total / timeline_.measured_steps;
    }

    Gain price(Cause cause) const {
        if (cause == Cause::straggler) {
            const std::int32_t late = timeline_.ranks.size() > 1 ? straggler_.rank : none;
            const double before = replay_.step_time({.left_out = late});
            const auto at = [&](double arrival) {
                return std::max(1.0, before / replay_.step_time({.arrival = arrival, .left_out = late}));
            };
            constexpr double all_but_last = 0.9999;
            return {at(all_but_last), at(0.5), at(0)};
        }
        if (cause == Cause::communication ||
            cause == Cause::copy) { // between overlapping the work and doing without it
            const double high = gain(cause, 0.99);
            const double low = std::clamp(now_ / engine_time(cause), 1.0, high);
            return {std::min(low, gain(cause, 0.5)), std::sqrt(low * high), high};
        }
        const Node removed = settings_["causes"][cause_names[static_cast<std::size_t>(cause)]].required("removed");
        const double likely = std::min(gain(cause, removed.at(1).number()), ceiling(cause));
        // Where another limit comes first, every strength gives the same gain, but tracing itself slows the host.
        constexpr double surely = 0.7;
        return {std::min(gain(cause, removed.at(0).number()), 1 + ((likely - 1) * surely)), likely,
                gain(cause, removed.at(2).number())};
    }

    /// A host that is quicker, or runs ahead, also hides other causes, such as a slow loader. That gain is theirs, and
    /// only widens the range.
    double ceiling(Cause cause) const {
        if (cause != Cause::host && cause != Cause::small && cause != Cause::sync) {
            return HUGE_VAL;
        }
        const double exposed = timeline_.per_step(
            [](const Lane& lane, double start, double end) { return end - start - lane.compute.within(start, end); });
        double own = exposed * timeline_.measured_steps;
        for (const Cause other : {Cause::input, Cause::sync, Cause::pageable, Cause::copy, Cause::faults,
                                  Cause::allocator, Cause::communication}) {
            own -= other == cause ? 0 : blame_[other].time;
        }
        own = std::max(own, 0.0) + (cause == Cause::small ? blame_[cause].time : 0);
        return 1 / std::max(0.0, 1 - (own / timeline_.measured_steps / timeline_.step_time()));
    }

    std::string amount(double total) const {
        const double time = total / timeline_.measured_steps;
        return fmt::format("{} ({} of {})", duration(time), percent(time / timeline_.step_time()), whole_);
    }

    std::string observation(Cause cause) const {
        const Tally& tally = blame_[cause];
        const std::string time = amount(tally.time);
        const double count = tally.count / timeline_.measured_steps;
        const std::string gaps = counted(count, "gap", "gaps");
        const std::string name = shortened(heaviest(tally.names).first, 50);
        switch (cause) {
        case Cause::host: {
            const bool has_calls =
                std::any_of(timeline_.ranks.begin(), timeline_.ranks.end(), [](auto& rank) { return rank.has_calls; });
            return fmt::format("The GPU idles {} in {}, {}.", time, gaps,
                               has_calls ? "until the host launches its next work"
                                         : "and the trace has no API calls that would tell why; record them too");
        }
        case Cause::input: return fmt::format("The GPU idles {} while the host fetches the next batch.", time);
        case Cause::sync:
            return tally.count == 0 ? "The host waits for the GPU, and so cannot queue work ahead."
                                    : fmt::format("The host waits for the GPU, chiefly in {}, and so cannot queue "
                                                  "ahead: the GPU then idles {} in {}.",
                                                  name, time, gaps);
        case Cause::allocator:
            return tally.count == 0
                       ? "Allocating and freeing memory holds up the host's launches."
                       : fmt::format("The GPU idles {} while the host allocates or frees memory, chiefly in {}.", time,
                                     name);
        case Cause::faults: return fault_observation();
        case Cause::pageable:
            return fmt::format("{} through pageable memory: {} with no kernel running.",
                               counted(count, "copy", "copies"), time);
        case Cause::copy: return fmt::format("Copies run with no kernel beside them for {}, chiefly {}.", time, name);
        case Cause::communication:
            return fmt::format("Collectives run with no computation beside them for {}. {}", time,
                               timeline_.collectives.empty()
                                   ? "Only the traces of all ranks together can tell waiting from transfer."
                                   : "Transfer is " +
                                         percent(straggler_.transfer / (straggler_.transfer + straggler_.waiting)) +
                                         " of their time, and the rest is waiting.");
        case Cause::straggler:
            return fmt::format("A rank waits {} in collectives that transfer for {}. Rank {} delays them most, and "
                               "came last to {} of {}. Before the longest wait {}.",
                               amount(straggler_.waiting), duration(straggler_.transfer / timeline_.measured_steps),
                               timeline_.ranks[static_cast<std::size_t>(straggler_.rank)].number, straggler_.last,
                               timeline_.collectives.size(), straggler_.doing);
        case Cause::small:
            return fmt::format("{} of the launches take under 10 µs: {}, which run for {}.",
                               percent(tally.count / blame_.launches), counted(count, "kernel", "kernels"), time);
        }
        return {};
    }

    std::string fault_observation() const {
        double inward = 0;
        double outward = 0;
        for (const Rank& rank : timeline_.ranks) {
            inward += rank.faults_to_device.count_within(-HUGE_VAL, HUGE_VAL);
            outward += rank.faults_to_host.count_within(-HUGE_VAL, HUGE_VAL);
        }
        return fmt::format("Page faults move managed memory {} times to the GPU, which stalls kernels, and {} times "
                           "back. The GPU idles {} round them.",
                           format_fixed(inward, 0), format_fixed(outward, 0), amount(blame_[Cause::faults].time));
    }

    std::string evidence(Cause cause) const {
        const auto brief = [](std::string_view site) {
            return shortened(contains(site, "): ") ? base_name(site) : site, 70);
        };
        if (cause == Cause::straggler) {
            return observation(cause) + (straggler_.site.empty() ? "" : " It was in " + brief(straggler_.site) + ".");
        }
        const auto [site, weight] = heaviest(blame_[cause].sites);
        return site.empty() ? observation(cause)
                            : fmt::format("{} {} of it arises in {}.", observation(cause),
                                          percent(weight / blame_[cause].time), brief(site));
    }

    Node settings_;
    const Timeline& timeline_;
    const Blame& blame_;
    const Straggler& straggler_;
    Replay replay_;
    double now_;
    std::string_view whole_;
};

void write_replays(Context& context, double recorded, double replayed, const std::vector<Suspect>& suspects) {
    Rows rows(
        "replays",
        {text_field("input"), text_field("change"), time_field("step_ns"), {"speedup", Type::real, "x", "derived"}});
    rows.add(absent, "recorded", recorded);
    rows.add(absent, "unchanged", replayed, 1);
    for (const Suspect& suspect : suspects) {
        rows.add(absent, suspect.cause, replayed / suspect.gain.likely, suspect.gain.likely);
    }
    context.append(rows);
    context.show(View("table", "replays", "replays", "The step, replayed with each cause fixed")
                     .per_input()
                     .set("section", "Timeline")
                     .set("order", 28)
                     .list("columns", {"change", "step_ns", "speedup"})
                     .set("titles", Json::object().set("step_ns", "step")));
}

} // namespace

void write_suspects(Context& context, const Timeline& timeline, const Blame& blame, const Straggler& straggler) {
    if (!(timeline.step_time() > 0)) {
        return;
    }
    const Node settings = context.config("trace", "causes.yaml");
    const Pricing pricing(settings, timeline, blame, straggler);
    std::vector<Suspect> suspects = pricing.price_all();
    write_replays(context, timeline.step_time(), pricing.replayed(), suspects);
    if (const double error = std::abs((pricing.replayed() / timeline.step_time()) - 1); error > 0.03) {
        context.warn({}, "replayed unchanged, the trace misses its own time by " + percent(error) +
                             ", so the gains are rough");
    }
    const double least = settings.required("least_gain").number();
    const double share = pricing.compute_share();
    const bool is_busy = share >= settings.required("gpu_bound_share").number();
    const double best = suspects.empty() ? 1 : suspects.front().gain.likely;
    const bool is_at_limit = is_busy && std::none_of(suspects.begin(), suspects.end(),
                                                     [&](auto& one) { return is_worthwhile(settings, one); });
    std::string busy = fmt::format("The GPU computes for {} of {}.", percent(share), pricing.whole());
    if (is_at_limit && best >= least) {
        busy += fmt::format(" The best fix on the timeline, {}, would gain only {}.", suspects.front().cause,
                            format_value(best, "x"));
    }
    std::erase_if(suspects, [&](const Suspect& one) { return one.gain.likely < least || is_at_limit; });
    if (is_busy || (suspects.empty() && share >= 0.5)) {
        suspects.push_back({gpu_bound, no_gain, busy});
    } else if (suspects.empty()) {
        suspects.push_back({cause_names[0], {}, busy + " Nothing that was recorded explains the rest."});
    }
    write(context, suspects);
}

void write_summary_suspects(Context& context) {
    const Table launches = context.table("launches");
    const Column name = launches["kernel"];
    const Column mean = launches["duration_ns"];
    const Column middle = launches["median_ns"];
    const Column invocations = launches["invocations"];
    Tally all;
    Tally small;
    double communication = 0;
    for (std::size_t row = 0; row < launches.rows(); ++row) {
        const double count = invocations.has(row) ? invocations.number(row) : 1;
        const double time = mean.has(row) ? count * mean.number(row) : 0;
        all.time += time;
        all.count += count;
        if (kind_of_kernel(name.text(row)) == Kind::collective) {
            communication += time;
        } else if ((middle.has(row) ? middle : mean).number(row) < short_kernel) {
            small.time += count * std::fmin(middle.number(row), mean.number(row));
            small.count += count;
        }
    }
    if (!(all.time > 0)) {
        return;
    }
    const Node settings = context.config("trace", "causes.yaml");
    const auto gain = [&](double time, double removed) { return all.time / (all.time - (time * removed)); };
    const Node fused = settings["causes"]["small-kernels"].required("removed");
    std::vector<Suspect> suspects{
        {"small-kernels",
         {gain(small.time, fused.at(0).number()), gain(small.time, fused.at(1).number()),
          gain(small.time, fused.at(2).number())},
         fmt::format("{} of the {} launches are of kernels that take under 10 µs, and make {} of the kernels' time. "
                     "The gain is of that time.",
                     percent(small.count / all.count), format_fixed(all.count, 0), percent(small.time / all.time))},
        {"exposed-communication",
         {1, gain(communication, 0.5), gain(communication, 0.99)},
         fmt::format(
             "Collectives make {} of the kernels' time. A summary cannot show how much of it overlaps computation.",
             percent(communication / all.time))}};
    std::erase_if(suspects, [&](const Suspect& one) { return !is_worthwhile(settings, one); });
    if (suspects.empty()) {
        suspects.push_back(
            {gpu_bound, no_gain,
             "Long kernels make most of the kernels' time. A summary cannot show whether the GPU idles between them."});
    }
    write(context, suspects);
}

} // namespace stallscope::trace
