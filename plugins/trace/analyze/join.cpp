// Matches a trace's kernels with kernel profiles, and ranks all fixes by what they save of the step.
#include "analyses.hpp"

#include <stallscope/display.hpp>
#include <stallscope/internal/kernel_names.hpp>
#include <stallscope/launch_rows.hpp>

#include <set>

namespace stallscope::trace {
namespace {

constexpr std::size_t most_replays = 50;

/// Of "64x2x1" or "128"; NaN of no text.
double product(std::string_view extent) {
    double all = 1;
    for (const std::string_view size : split(extent, 'x')) {
        double number = absent_number;
        std::from_chars(size.data(), size.data() + size.size(), number);
        all *= number;
    }
    return all;
}

/// A launch that another input diagnosed.
struct Profiled {
    std::string instance;
    double grid = absent_number;
    double block = absent_number;
    double duration = absent_number;
    std::vector<std::size_t> findings; ///< rows
};
using Profiles = std::map<std::string, std::vector<Profiled>>; ///< by bare name

Profiles gather_profiles(const Context& context, const std::set<std::string_view>& traces) {
    const Table launches = context.table("launches");
    const Table findings = context.table("findings");
    const LaunchRows of_launch(findings);
    const Table quantities = context.table("quantities");
    const LaunchRows quantities_of(quantities);
    Profiles profiles;
    const Column launch = launches["launch"];
    const Column input = launches["input"];
    for (std::size_t row = 0; row < launches.rows() && findings.rows() != 0; ++row) {
        const std::vector<std::size_t> own = of_launch.all(launch.integer(row).value_or(-1));
        if (!own.empty() && !traces.contains(input.text(row))) {
            const std::string_view name = launches["kernel"].text(row);
            const std::size_t counted = quantities_of.find(launch.integer(row)).value_or(quantities.rows());
            const auto size = [&](std::string_view stated, std::string_view quantity) {
                return launches[stated].has(row) ? product(launches[stated].string(row))
                                                 : quantities[quantity].number(counted);
            };
            profiles[bare_name(name)].push_back({instance_name(name), size("grid", "blocks"),
                                                 size("block", "block_threads"), launches["duration_ns"].number(row),
                                                 own});
        }
    }
    return profiles;
}

struct Fix {
    std::size_t finding = 0; ///< the row that accounts for most of it
    std::string_view kernel;
    std::vector<std::pair<Id, std::size_t>> launches{}; ///< each with its finding
    double most = 0;
    double kernel_time_saved = 0;
    bool same_shape = true;
    std::array<double, 3> gains{absent_number, absent_number, absent_number}; ///< of the step: likely, low, high
};

constexpr std::array<std::string_view, 3> gain_columns{"speedup", "speedup_low", "speedup_high"};

class Join {
public:
    Join(Context& context, const Timeline& timeline, const Profiles& profiles)
        : timeline_(timeline), profiles_(profiles), findings_(context.table("findings")) {
        for (const Lane& lane : timeline.lanes) {
            for (const Id id : lane.work) {
                if (timeline[id].kind == Kind::kernel) {
                    launches_[timeline.name(id)][timeline.detail(id)].push_back(id);
                }
            }
        }
        for (const auto& [name, shapes] : launches_) {
            instances_[bare_name(name)].insert(instance_name(name));
        }
    }

    bool runs(const std::string& bare) const { return instances_.contains(bare); }

    std::vector<Fix> kernel_fixes() {
        std::vector<Fix> fixes;
        for (const auto& [name, shapes] : launches_) {
            std::map<std::string_view, Fix> by_cause;
            for (const auto& [shape, ids] : shapes) {
                add_shape(name, shape, ids, by_cause);
            }
            for (auto& [cause, fix] : by_cause) {
                fixes.push_back(std::move(fix));
            }
        }
        std::stable_sort(fixes.begin(), fixes.end(),
                         [](auto& a, auto& b) { return a.kernel_time_saved > b.kernel_time_saved; });
        fixes.resize(std::min(fixes.size(), most_replays));
        if (!fixes.empty()) {
            const Replay replay(timeline_);
            const double now = replay.step_time();
            for (Fix& fix : fixes) {
                price(fix, replay, now);
            }
        }
        return fixes;
    }

private:
    /// The same instance of a template counts most, then the same grid and block, then a like duration.
    std::pair<const Profiled*, bool> best_profile(std::string_view name, std::string_view shape, double duration) {
        const std::string bare = bare_name(name);
        const auto candidates = profiles_.find(bare);
        if (candidates == profiles_.end()) {
            return {};
        }
        const std::string instance = instance_name(name);
        const std::set<std::string>& siblings = instances_[bare];
        const auto [grid, block] = grid_and_block(shape);
        const Profiled* best = nullptr;
        std::tuple<bool, bool, double> best_fit;
        for (const Profiled& profile : candidates->second) {
            const bool same_instance = profile.instance == instance;
            const bool same_shape = profile.grid == product(grid) && profile.block == product(block);
            const std::tuple fit(same_instance, same_shape,
                                 std::fmax(-std::abs(std::log(profile.duration / duration)), -HUGE_VAL));
            const bool may_be =
                same_instance || (!siblings.contains(profile.instance) && (same_shape || siblings.size() == 1));
            if (may_be && (best == nullptr || fit > best_fit)) {
                best = &profile;
                best_fit = fit;
            }
        }
        return {best, std::get<1>(best_fit)};
    }

    void add_shape(std::string_view name, std::string_view shape, const std::vector<Id>& ids,
                   std::map<std::string_view, Fix>& by_cause) {
        double time = 0;
        for (const Id id : ids) {
            time += timeline_[id].duration();
        }
        const auto [profile, same_shape] = best_profile(name, shape, time / static_cast<double>(ids.size()));
        for (const std::size_t row :
             profile != nullptr ? std::span(profile->findings) : std::span<const std::size_t>()) {
            const double saved = time * (1 - (1 / findings_["speedup"].number(row)));
            if (!(saved > 0)) {
                continue;
            }
            Fix& fix = by_cause.try_emplace(findings_["cause"].text(row), Fix{row, name}).first->second;
            fix.finding = saved > fix.most ? row : fix.finding;
            fix.most = std::max(fix.most, saved);
            fix.kernel_time_saved += saved;
            fix.same_shape &= same_shape;
            for (const Id id : ids) {
                fix.launches.emplace_back(id, row);
            }
        }
    }

    void price(Fix& fix, const Replay& replay, double now) const {
        for (std::size_t at = 0; at < gain_columns.size(); ++at) {
            const Column speedup = findings_[gain_columns[at]];
            Change change;
            for (const auto& [id, row] : fix.launches) {
                change.speedups.emplace_back(id, std::fmax(speedup.number(row), 1));
            }
            fix.gains[at] = speedup.has(fix.finding) ? now / replay.step_time(change) : absent_number;
        }
    }

    const Timeline& timeline_;
    const Profiles& profiles_;
    Table findings_;
    std::map<std::string_view, std::map<std::string_view, std::vector<Id>>> launches_; ///< by name and shape
    std::map<std::string, std::set<std::string>> instances_;                           ///< by bare name
};

void add_rows(Rows& rows, const Table& findings, std::string_view input, double step, std::vector<Fix> fixes) {
    const Column scope = findings["scope"];
    const Column source = findings["input"];
    for (std::size_t row = 0; row < findings.rows(); ++row) {
        if (scope.text(row) == "run" && source.text(row) == input && findings["speedup"].has(row)) {
            Fix& fix = fixes.emplace_back(Fix{row, {}});
            std::transform(gain_columns.begin(), gain_columns.end(), fix.gains.begin(),
                           [&](auto name) { return findings[name].number(row); });
        }
    }
    std::stable_sort(fixes.begin(), fixes.end(),
                     [](const Fix& a, const Fix& b) { return std::fmax(a.gains[0], 0) > std::fmax(b.gains[0], 0); });
    int rank = 0;
    for (const Fix& fix : fixes) {
        const double share = 1 - (1 / fix.gains[0]);
        const std::size_t row = fix.finding;
        const std::string_view match = fix.same_shape ? "name and shape" : "name";
        rows.add(input, ++rank, fix.kernel.empty() ? "run" : "kernel", findings["cause"].text(row),
                 unless_empty(fix.kernel),
                 unless_empty(fix.kernel.empty() ? findings["function"].string(row) : bare_name(fix.kernel)),
                 share * step, share, fix.gains[0], fix.gains[1], fix.gains[2],
                 unless_empty(findings["file"].text(row)), findings["line"].integer(row),
                 findings["launch"].integer(row), unless_empty(fix.kernel.empty() ? "" : match));
    }
}

} // namespace

void write_fixes(Context& context) {
    const Table spans = context.table("spans");
    const Column input = spans["input"];
    std::vector<std::size_t> bounds;
    std::set<std::string_view> traces;
    for (std::size_t row = 0; row < spans.rows(); ++row) {
        if (row == 0 || input.code(row) != input.code(row - 1)) {
            bounds.push_back(row);
            traces.insert(input.text(row));
        }
    }
    std::set<std::optional<std::int64_t>> ranks;
    for (const std::size_t row : bounds) {
        ranks.insert(spans["process_rank"].integer(row));
    }
    if (ranks.size() > 1 && ranks.size() == traces.size()) {
        context.note({}, "these traces look like the ranks of one run. Give their folder instead, to see which rank "
                         "the others wait for");
    }
    bounds.push_back(spans.rows());
    const Profiles profiles = gather_profiles(context, traces);
    if (profiles.empty() || traces.empty()) {
        return;
    }
    const auto gain_field = [](std::string_view name) { return Field{std::string(name), Type::real, "x", "derived"}; };
    Rows rows("fixes", {text_field("input"),
                        {"rank", Type::int32},
                        text_field("scope"),
                        text_field("cause"),
                        text_field("kernel"),
                        text_field("function"),
                        time_field("saved_ns"),
                        {"share", Type::real, "share", "derived"},
                        gain_field(gain_columns[0]),
                        gain_field(gain_columns[1]),
                        gain_field(gain_columns[2]),
                        text_field("file"),
                        {"line", Type::int64, "id"},
                        {"launch", Type::int64},
                        text_field("matched_by")});
    for (std::size_t at = 0; at + 1 < bounds.size(); ++at) {
        const Timeline timeline(context, bounds[at], bounds[at + 1], context.option("step").text());
        Join join(context, timeline, profiles);
        std::vector<std::string> missing;
        for (const auto& [name, launches] : profiles) {
            if (!join.runs(name)) {
                missing.push_back(name);
            }
        }
        if (!missing.empty()) {
            context.note(input.text(bounds[at]), "these profiled kernels are not in the trace: " +
                                                     shortened(stallscope::join(missing, ", "), 300));
        }
        add_rows(rows, context.table("findings"), input.text(bounds[at]), timeline.step_time(), join.kernel_fixes());
    }
    context.append(rows);
    Json columns = Json::list({"saved_ns", "share", "speedup", "cause", "function", "line"});
    context.show(
        View("table", "fixes", "fixes", "What each fix would save of the step, on the timeline or inside a kernel")
            .headline()
            .set("order", 3)
            .set("limit", 8)
            .set("columns", traces.size() > 1 ? columns.push("input") : columns)
            .set("ranges", Json::object().set("speedup", Json::list({"speedup_low", "speedup_high"})))
            .set("titles", Json::object()
                               .set("saved_ns", "saved")
                               .set("share", "of the step")
                               .set("speedup", "gain")
                               .set("function", "in")));
}

} // namespace stallscope::trace
