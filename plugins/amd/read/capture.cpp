#include "capture.hpp"

#include <stallscope/trust.hpp>

#include <fmt/core.h>
#include <malloc.h>

#include <map>
#include <numeric>

namespace stallscope::amd {
namespace {

/// A duration of 0 or less is no measurement. It goes to `recorded_ns`, where the panels find their zeros.
void set_aside_bad_times(Context& context, const std::vector<Dispatch>& dispatches, Rows& launches) {
    const auto warn_of = [&](auto is_bad, std::string_view fault, std::string_view cause) {
        const auto count = std::count_if(dispatches.begin(), dispatches.end(), is_bad);
        if (count != 0) {
            context.warn("", fmt::format("{} of {} dispatches {}, so they have no duration. {}", count,
                                         dispatches.size(), fault, cause));
        }
        return count;
    };
    const auto instant = warn_of([](const Dispatch& one) { return one.duration == 0; }, "end when they start",
                                 "A spreadsheet rounds timestamps: use the files as the profiler wrote them");
    const auto reversed = warn_of([](const Dispatch& one) { return one.duration < 0; }, "end before they start",
                                  "Their timestamps are damaged: profile again");
    if (instant + reversed != 0) {
        ColumnBuilder& recorded = launches.column({"recorded_ns", Type::real, "ns", "measured"});
        for (const Dispatch& one : dispatches) {
            recorded.push(one.duration <= 0 ? one.duration : absent_number);
        }
    }
}

/// These work even where the driver has powered the other counters down.
bool only_shows_running(std::string_view counter) {
    static const auto names = words("SQ_WAVES SQ_WAVES_sum SQ_BUSY_CYCLES Wavefronts GPUBusy GPU_UTIL");
    return counter.starts_with("GRBM_") || std::ranges::count(names, counter) != 0;
}

/// No kernel that ran leaves these at 0.
bool always_counts(std::string_view counter) {
    static const auto names =
        words("GRBM_GUI_ACTIVE GRBM_COUNT SQ_WAVES SQ_WAVES_sum Wavefronts SQ_WAVE_CYCLES SQ_BUSY_CU_CYCLES "
              "SQ_INSTS SQ_INSTS_VALU SQ_ACTIVE_INST_ANY VALUInsts VALUUtilization OccupancyPercent");
    return std::ranges::count(names, counter) != 0;
}

/// Such as "64x2x1", or "128" where the file has only the product. A grid is counted in workgroups.
std::optional<std::string> extent_text(const Extent& items, const Extent& each) {
    if (!std::isfinite(items.x / each.x)) {
        return std::nullopt;
    }
    if (!std::isfinite(items.y / each.y * items.z / each.z)) {
        return fmt::format("{:.0f}", std::ceil(items.total() / each.total()));
    }
    return fmt::format("{:.0f}x{:.0f}x{:.0f}", std::ceil(items.x / each.x), std::ceil(items.y / each.y),
                       std::ceil(items.z / each.z));
}

} // namespace

/// A dispatch whose counters are all 0 was not counted, so those zeros are absent.
void Capture::drop_uncounted(Pass& pass) {
    const std::vector<std::string> names = pass.counter_names();
    std::vector<std::size_t> rows(pass.dispatches.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::vector<const std::vector<double>*> vital;
    for (const std::string& name : names) {
        const std::vector<double>& cells = pass.counter(name);
        const auto has_count = [](double cell) { return std::islessgreater(cell, 0); };
        has_counters_ = has_counters_ || !std::ranges::all_of(cells, is_absent<double>);
        has_counted_any_ = has_counted_any_ || std::ranges::any_of(cells, has_count);
        if (!only_shows_running(name)) {
            std::erase_if(rows, [&](std::size_t row) { return has_count(cells[row]); });
        }
        vital.insert(vital.end(), always_counts(name) ? 1 : 0, &cells);
    }
    std::erase_if(rows, [&](std::size_t row) {
        return std::ranges::none_of(vital, [&](const auto* cells) { return (*cells)[row] == 0; });
    });
    uncounted_ += rows.size();
    for (std::size_t at = 0; !rows.empty() && at < names.size(); ++at) {
        std::vector<double>& cells = pass.counter(names[at]);
        std::ranges::for_each(rows,
                              [&](std::size_t row) { cells[row] = cells[row] == 0 ? absent_number : cells[row]; });
    }
}

void Capture::add(Pass& pass) {
    drop_uncounted(pass);
    const Table columns = pass.counters.view();
    const Column vgprs = columns["Arch_VGPR"];
    const Column agprs = columns["Accum_VGPR"];
    for (std::size_t row = 0; row < pass.dispatches.size(); ++row) {
        if (const std::size_t machine = pass.dispatches[row].machine.value_or(0); machine < machines_.size()) {
            machines_[machine].observe_registers(vgprs.number(row), agprs.number(row));
        }
    }
    for (const Dispatch& dispatch : pass.dispatches) {
        pass.counters[0].push(dispatches_.size());
        dispatches_.push_back(dispatch);
    }
    context_->append(pass.counters);
    pass.counters.clear();
    pass.dispatches.clear();
    // A thousand columns outgrow their buffers together, on any thread, and malloc would keep the old ones.
    malloc_trim(0);
}

std::size_t Capture::add_machine(Machine machine) {
    const auto alike = std::ranges::find_if(machines_, [&](const Machine& known) { return known.is_like(machine); });
    const auto number = static_cast<std::size_t>(alike - machines_.begin());
    if (alike == machines_.end()) {
        machines_.push_back(std::move(machine));
    }
    return number;
}

void Capture::begin_node(std::string name) { nodes_.push_back({std::move(name), dispatches_.size()}); }

void Capture::report_counting() const {
    constexpr std::string_view remedy =
        "Check that the driver and this ROCm release support the GPU's counters (Radeon cards need `amd-smi set "
        "--perf-level stable_std`), and that no other profiler is running";
    if (uncounted_ != 0) {
        distrust(*context_, "",
                 fmt::format("nothing was counted in {} of {} dispatches: their counters are 0, even those that any "
                             "kernel raises. {}",
                             uncounted_, dispatches_.size(), remedy));
    } else if (has_counters_ && !has_counted_any_) {
        context_->warn("", "every counter is 0, so perhaps nothing was counted. Add SQ_INSTS_VALU to find out");
    }
    if (const auto filled = std::ranges::count_if(dispatches_, &Dispatch::filled_in); filled != 0) {
        context_->note("", fmt::format("the passes were multiplexed, so {} of {} dispatches have counters filled in "
                                       "from their neighbours. That is right where a kernel's launches are alike",
                                       filled, dispatches_.size()));
    }
}

void Capture::add_optional_columns(Rows& launches) const {
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        ColumnBuilder& names = launches.column({"node", Type::text});
        const std::size_t end = node + 1 < nodes_.size() ? nodes_[node + 1].launch : dispatches_.size();
        names.cells<std::int32_t>().resize(end, names.code_of(nodes_[node].name));
    }
    const auto add_if = [&](bool is_wanted, const Field& field, auto member) {
        if (is_wanted) {
            ColumnBuilder& column = launches.column(field);
            std::ranges::for_each(dispatches_, [&](const Dispatch& one) { column.push(one.*member); });
        }
    };
    const auto changes = std::ranges::adjacent_find(dispatches_, std::not_equal_to(), &Dispatch::process);
    add_if(changes != dispatches_.end(), {"process", Type::text}, &Dispatch::process);
    add_if(machines_.size() > 1, {"machine", Type::int64, "id"}, &Dispatch::machine);
    add_if(std::ranges::any_of(dispatches_, &Dispatch::filled_in), {"filled_in", Type::int32}, &Dispatch::filled_in);
}

void Capture::finish() {
    report_counting();
    machines_.resize(std::max<std::size_t>(machines_.size(), 1));
    for (std::size_t at = 0; at < machines_.size(); ++at) {
        machines_[at].publish(*context_, has_counters_, machines_.size() > 1 ? std::optional(at) : std::nullopt);
    }
    Rows launches("launches", {{"launch", Type::int64},
                               {"kernel", Type::text},
                               {"device", Type::text},
                               {"arch", Type::text},
                               {"duration_ns", Type::real, "ns", "measured"},
                               {"grid", Type::text},
                               {"block", Type::text},
                               {"dispatch", Type::int64, "id"},
                               {"dispatch_id", Type::int64, "id"},
                               {"gpu_id", Type::int64, "id"},
                               {"start_ns", Type::real, "ns", "measured"}});
    std::map<std::string_view, Timestamp> origins;
    for (const Dispatch& one : dispatches_) {
        Timestamp& origin = origins.try_emplace(one.process, one.start).first->second;
        origin = std::fmin(origin, one.start);
    }
    for (std::size_t launch = 0; launch < dispatches_.size(); ++launch) {
        const Dispatch& one = dispatches_[launch];
        const auto label = [&](std::string_view name) {
            const std::string_view text =
                one.machine || machines_.size() == 1 ? machines_[one.machine.value_or(0)].text(name) : "";
            return text.empty() ? std::nullopt : std::optional(text);
        };
        launches.add(launch, one.kernel, label("gpu_model"), label("gpu_arch"),
                     one.duration > 0 ? one.duration : absent_number, extent_text(one.grid, one.block),
                     extent_text(one.block, {1, 1, 1}), launch, one.id, one.gpu,
                     static_cast<double>(one.start - origins[one.process]));
    }
    add_optional_columns(launches);
    set_aside_bad_times(*context_, dispatches_, launches);
    context_->append(launches);
}

Pass join_and_report(Context& context, const std::string& place, std::vector<Pass> passes, const Join& how) {
    std::size_t most = 0;
    std::size_t least = unmatched;
    for (const Pass& pass : passes) {
        most = std::max(most, pass.dispatches.size());
        least = std::min(least, pass.dispatches.size());
    }
    Pass joined = join_passes(std::move(passes), how);
    const std::size_t kept = joined.dispatches.size();
    if (kept == 0 && most != 0) {
        throw InputError(place, "its passes have no dispatch in common; are they runs of one program?");
    }
    if (kept < most) {
        context.warn(place,
                     fmt::format("{} of {} dispatches are not in every pass, and were left out", most - kept, most));
    } else if (kept > least) {
        context.note(place,
                     fmt::format("some of the {} dispatches are not in every pass, and lack its counters", kept));
    }
    return joined;
}

} // namespace stallscope::amd
