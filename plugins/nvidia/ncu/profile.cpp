#include "profile.hpp"

#include "metric_names.hpp"

#include <stallscope/display.hpp>
#include <stallscope/suggest.hpp>
#include <stallscope/trust.hpp>

#include <numeric>

namespace stallscope::ncu {
namespace {

std::optional<std::string> known(const std::string& text) { return text.empty() ? std::nullopt : std::optional(text); }

double volume(const std::vector<std::int64_t>& shape) {
    double product = shape.empty() ? 0 : 1;
    for (const std::int64_t side : shape) {
        product *= static_cast<double>(side);
    }
    return product > 0 ? product : absent_number;
}

std::optional<std::string> shape_text(const std::vector<std::int64_t>& shape) {
    std::string text;
    for (const std::int64_t side : shape) {
        text += (text.empty() ? "" : "x") + std::to_string(side);
    }
    return std::isnan(volume(shape)) ? std::nullopt : std::optional(text);
}

std::optional<std::string> architecture(double major, double minor) {
    if (std::isnan(major + minor)) {
        return std::nullopt;
    }
    std::string name = "sm_";
    append_number(name, major);
    append_number(name, minor);
    return name;
}

double first_value(const Profile& profile, const Launch& launch, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        if (const double value = profile.value(launch, name); !std::isnan(value)) {
            return value;
        }
    }
    return absent_number;
}

double duration_ns(const Profile& profile, const Launch& launch) {
    const double timed = first_value(
        profile, launch,
        {"gpu__time_duration.sum", "gpu__time_duration", "gpu__time_duration.avg", "gpu__time_duration.max"});
    // Roofline recipes collect cycles and the clock rate in place of the time.
    const double clocked = 1e9 * profile.value(launch, "sm__cycles_elapsed.avg") /
                           profile.value(launch, "sm__cycles_elapsed.avg.per_second");
    return std::isnan(timed) && std::isfinite(clocked) ? clocked : timed;
}

/// With -G, nearly every instruction holds its warp for the longest fixed delay, 15 cycles. Optimised code does so only
/// in runs of tensor or FP64 instructions, which leave the integer pipe idle.
bool stalls_like_a_debug_build(const Profile& profile, const Launch& launch) {
    constexpr double least_delay = 12;
    const double issue = first_value(
        profile, launch,
        {"smsp__issue_active.avg.pct_of_peak_sustained_active", "sm__inst_issued.avg.pct_of_peak_sustained_active"});
    return profile.value(launch, "smsp__average_warps_issue_stalled_wait_per_issue_active.ratio") >= least_delay &&
           profile.value(launch, "sm__inst_executed_pipe_alu.avg.pct_of_peak_sustained_active") >= issue / 2;
}

/// `name` is one range, or nested ones such as "step/backward". A last "/" is allowed, as `--nvtx-include` has one.
bool is_inside(const Launch& launch, std::string_view name) {
    const std::string wanted = "/" + std::string(name) + (name.ends_with('/') ? "" : "/");
    return contains("/" + join(launch.nvtx, "/") + "/", wanted);
}

} // namespace

Profile::Profile(Context& context)
    : context_(&context), wanted_ranges_(context.option("nvtx").strings()),
      launches_("launches", {{"launch", Type::int64},
                             {"kernel", Type::text},
                             {"device", Type::text},
                             {"arch", Type::text},
                             {"duration_ns", Type::real, "ns", "measured"},
                             {"id", Type::int64, "id"},
                             {"grid", Type::text},
                             {"block", Type::text},
                             {"process", Type::text},
                             {"stream", Type::int64, "id"}}),
      opcodes_("opcodes", {{"launch", Type::int64}, {"opcode", Type::text}, {"inst_executed", Type::int64}}),
      code_(context) {
    constexpr std::size_t usual_counters = 1024;
    positions_.reserve(usual_counters);
    known_.reserve(usual_counters);
    launches_.describe("within", "nvtx");
    if (const Node id = context.option("id")) {
        wanted_id_ = id.integer();
    }
}

std::size_t Profile::counter(std::string_view name, std::string_view unit) {
    auto found = positions_.find(name);
    if (found == positions_.end()) {
        found = positions_.emplace(name, known_.size()).first;
        known_.push_back({found->first, std::string(unit.empty() ? unit_of_metric(name) : unit)});
    }
    return found->second;
}

double Profile::value(const Launch& launch, std::string_view name) const {
    const auto found = positions_.find(name);
    return found == positions_.end() ? absent_number : launch.get(found->second);
}

bool Profile::passes_filters(std::size_t number, const Launch& launch) const {
    if (wanted_id_ && *wanted_id_ != launch.id.value_or(static_cast<std::int64_t>(number))) {
        return false;
    }
    return wanted_ranges_.empty() || std::any_of(wanted_ranges_.begin(), wanted_ranges_.end(),
                                                 [&](const std::string& name) { return is_inside(launch, name); });
}

bool Profile::wants(std::size_t number, const Launch& launch) const {
    return passes_filters(number, launch) && context_->selected(number, launch.kernel);
}

void Profile::add(Launch launch) {
    constexpr std::size_t rows_per_flush = 256;
    const std::size_t number = entries_.size();
    entries_.push_back({launch.kernel, wants(number, launch)});
    for (const std::string& range : launch.nvtx) {
        ranges_seen_.try_emplace(range);
    }
    if (!passes_filters(number, launch)) {
        return;
    }
    complete(launch);
    add_launch_row(number, launch);
    unflushed_numbers_.push_back(static_cast<std::int64_t>(number));
    for (const auto& [opcode, count] : launch.opcodes) {
        opcodes_.add(number, opcode, count);
    }
    unflushed_.push_back(std::move(launch));
    if (++kept_ % rows_per_flush == 0) {
        flush();
    }
}

/// What a launch's heading says is also a metric, whether or not its section was collected.
void Profile::complete(Launch& launch) {
    launch.set(counter("launch__grid_size"), volume(launch.grid));
    launch.set(counter("launch__block_size"), volume(launch.block));
    if (launch.capability.size() == 2) {
        launch.set(counter(major_metric), static_cast<double>(launch.capability[0]));
        launch.set(counter(minor_metric), static_cast<double>(launch.capability[1]));
    }
}

void Profile::add_launch_row(std::size_t number, const Launch& launch) {
    const std::size_t row = launches_[0].size();
    const double duration = duration_ns(*this, launch);
    const double cycles =
        first_value(*this, launch, {"gpc__cycles_elapsed.max", "sm__cycles_elapsed.max", "sm__cycles_elapsed.avg"});
    launches_.add(number, launch.kernel, known(launch.device),
                  architecture(value(launch, major_metric), value(launch, minor_metric)),
                  duration > 0 ? duration : absent_number, launch.id.value_or(static_cast<std::int64_t>(number)),
                  shape_text(launch.grid), shape_text(launch.block), known(launch.process), launch.stream);
    if (launch.code) {
        launches_.describe("keys", Json::list({"code"})).put(row, {"code", Type::int64}, launch.code);
    }
    if (!launch.nvtx.empty()) {
        launches_.put(row, {"nvtx", Type::text}, join(launch.nvtx, "/"));
    }
    for (const auto& [name, id] : {std::pair("process_id", launch.process_id), {"gpu", launch.gpu}}) {
        if (id) {
            launches_.put(row, {name, Type::int64, "id"}, id);
        }
    }
    if (launch.invocations) {
        launches_.put(row, {"invocations", Type::int64}, launch.invocations);
        launches_.put(row, {"min_ns", Type::real, "ns", "measured"}, launch.min_ns);
        launches_.put(row, {"max_ns", Type::real, "ns", "measured"}, launch.max_ns);
    }
    if (cycles > 0) {
        launches_.put(row, {"cycles", Type::real, "cycle", "measured"}, cycles);
    }
    if (launch.debug_build) {
        mark("debug_build", debug_builds_, number, launch);
    } else if (launch.code) {
        launches_.put(row, {"debug_build", Type::int8}, 0);
    } else if (stalls_like_a_debug_build(*this, launch)) {
        mark("debug_build", seeming_debug_builds_, number, launch);
    }
    if (launch.failed || duration <= 0 || cycles <= 0) { // no kernel runs in no time
        mark("failed", failures_, number, launch);
    }
    if (launch.unfinished) {
        launches_.put(row, {"unfinished", Type::int8}, 1);
    }
}

void Profile::mark(const char* column, Doubt& doubt, std::size_t number, const Launch& launch) {
    launches_.put(launches_[0].size() - 1, {column, Type::int8}, 1);
    if (entries_[number].wanted && doubt.launches++ == 0) {
        doubt.first_kernel = launch.kernel;
    }
}

void Profile::warn_of_doubts(const std::string& path) const {
    const auto named = [](const Doubt& doubt) {
        return shortened(doubt.first_kernel, 60) +
               (doubt.launches > 1 ? " (the first of " + std::to_string(doubt.launches) + " such launches)" : "");
    };
    if (debug_builds_.launches != 0) {
        distrust(*context_, path,
                 named(debug_builds_) + " was compiled in debug mode (-G), which turns optimisation off; build with "
                                        "-lineinfo in place of -G, and profile again");
    }
    if (seeming_debug_builds_.launches != 0) {
        distrust(*context_, path,
                 named(seeming_debug_builds_) +
                     " waits after every instruction, as code compiled in debug mode (-G) does; build with -lineinfo "
                     "in place of -G, and profile again");
    }
    if (failures_.launches != 0) {
        distrust(*context_, path,
                 "the measurement failed for " + named(failures_) +
                     ": the profiler gives nan or 0 in place of figures; check that the kernel runs without error "
                     "and that nothing else profiles the GPU, then profile again");
    }
}

/// Lends the host one block of cells: a builder for each of a thousand columns would be most of a small input's cost.
void Profile::append_counters() {
    const std::size_t rows = unflushed_.size();
    const auto figure = [](const Launch& launch, std::size_t position) {
        return std::isfinite(launch.get(position)) ? launch.get(position) : absent_number;
    };
    for (std::size_t position = 0; position < known_.size(); ++position) {
        const auto has_figure = [&](const Launch& launch) { return !std::isnan(figure(launch, position)); };
        if (!known_[position].has_column && std::ranges::any_of(unflushed_, has_figure)) {
            known_[position].has_column = true;
            columns_.push_back(position);
        }
    }
    cells_.resize(rows * columns_.size());
    constexpr std::size_t rows_at_once = 8; // a cache line of each column
    for (std::size_t first = 0; first < rows; first += rows_at_once) {
        for (std::size_t at = 0; at < columns_.size(); ++at) {
            for (std::size_t row = first; row < std::min(rows, first + rows_at_once); ++row) {
                cells_[(at * rows) + row] = figure(unflushed_[row], columns_[at]);
            }
        }
    }
    using detail::to_c;
    std::vector<ss_column> columns{
        {sizeof(ss_column), SS_INT64, to_c("launch"), {}, {}, rows, unflushed_numbers_.data(), nullptr, 0}};
    columns.reserve(columns_.size() + 1);
    for (std::size_t at = 0; at < columns_.size(); ++at) {
        const Counter& counter = known_[columns_[at]];
        const std::string_view name = counter.name == "launch" ? "launch_metric" : counter.name; // that one is the key
        columns.push_back({sizeof(ss_column), SS_DOUBLE, to_c(name), to_c(counter.unit), to_c("measured"), rows,
                           &cells_[at * rows], nullptr, 0});
    }
    std::vector<const ss_column*> handles(columns.size());
    std::iota(handles.begin(), handles.end(), columns.data());
    const ss_table table{sizeof table,  static_cast<std::uint32_t>(handles.size()), to_c("counters"), {}, rows,
                         handles.data()};
    context_->append(Table(&table));
    unflushed_.clear();
    unflushed_numbers_.clear();
}

void Profile::flush() {
    if (unflushed_.empty()) {
        return;
    }
    context_->append(launches_);
    launches_.clear();
    append_counters();
    if (opcodes_.size() != 0) {
        context_->append(opcodes_);
        opcodes_.clear();
    }
}

void Profile::refuse_filters(const std::string& path) const {
    if (wanted_ranges_.empty()) {
        throw InputError(path, "no launch has the ID " + std::to_string(wanted_id_.value_or(0)) + "; the file holds " +
                                   std::to_string(entries_.size()) + (entries_.size() == 1 ? " launch" : " launches"));
    }
    if (ranges_seen_.empty()) {
        throw InputError(path, "holds no NVTX ranges; record them with ncu --nvtx");
    }
    std::vector<std::string> ranges;
    for (const auto& range : ranges_seen_) {
        ranges.push_back(range.first);
    }
    std::sort(ranges.begin(), ranges.end());
    throw InputError(path, "no launch " + (wanted_id_ ? "with the ID " + std::to_string(*wanted_id_) + " " : "") +
                               "is inside the NVTX range \"" + join(wanted_ranges_, "\" or \"") + "\"" +
                               suggestion(wanted_ranges_.front(), ranges));
}

void Profile::finish(const std::string& path) {
    if (kept_ == 0) {
        refuse_filters(path);
    }
    flush();
    warn_of_doubts(path);
    code_.finish(path);
    if (!ranges_seen_.empty()) {
        context_->show(View("table", "nvtx", "launches", "Launches and their NVTX ranges")
                           .list("columns", {"launch", "nvtx", "kernel", "duration_ns"})
                           .set("sort", "-duration_ns")
                           .set("limit", 20));
    }
}

} // namespace stallscope::ncu
