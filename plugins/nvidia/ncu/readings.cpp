#include "readings.hpp"

namespace stallscope::ncu {

const Readings::Meaning& Readings::meaning(std::string_view table, std::string_view label, std::string_view unit) {
    const auto [found, added] = meanings_.try_emplace(join(std::array{table, label, unit}, "\n"));
    if (added) {
        const Unit parsed = printed_unit(unit);
        const std::string metric = file_->names.metric(label, parsed.base, table);
        found->second = {metric, file_->profile.counter(metric, parsed.base), parsed.power, !unit.empty(),
                         !contains(label, "__")};
        has_labels_ = has_labels_ || found->second.is_label;
        has_stalls_ = has_stalls_ || contains(metric, "_issue_stalled_");
    }
    return found->second;
}

void Readings::begin(Launch launch) {
    constexpr std::size_t most_held_back = 1000;
    if (file_->numbers.is_settled() || pending_.size() >= most_held_back) {
        flush();
    }
    pending_.push_back({std::move(launch), {}});
}

void Readings::add(std::string_view table, std::string_view label, std::string_view unit, std::string_view cell,
                   std::size_t line) {
    if (pending_.empty() || label.empty()) {
        return;
    }
    const Meaning& meant = meaning(table, label, unit);
    if (meant.metric == device_name_metric) {
        pending_.back().launch.device = cell;
    } else if (!meant.metric.empty()) {
        if (!file_->numbers.is_settled()) {
            file_->numbers.observe(cell, meant.power);
        }
        pending_.back().readings.push_back({&meant, std::string(cell), line});
    }
}

void Readings::add_extremes(std::string_view least, std::string_view greatest, std::size_t line) {
    if (pending_.empty() || pending_.back().readings.empty()) {
        return;
    }
    std::vector<Reading>& readings = pending_.back().readings;
    if (const Meaning* meant = readings.back().meaning;
        readings.back().line == line && meant->metric == "gpu__time_duration.sum") {
        readings.push_back({meant, std::string(least), line, &Launch::min_ns});
        readings.push_back({meant, std::string(greatest), line, &Launch::max_ns});
    }
}

/// "FP64 is the highest-utilized pipeline (86.4%) based on active cycles"
void Readings::add_busiest_pipe(std::string_view text) {
    constexpr std::string_view phrase = " is the highest-utilized pipeline (";
    const std::size_t at = text.find(phrase);
    if (at == std::string_view::npos || pending_.empty()) {
        return;
    }
    const std::string_view rest = text.substr(at + phrase.size());
    const std::string over = contains(rest.substr(0, rest.find(',')), "elapsed cycles") ? "elapsed" : "active";
    for (const std::string pipe : {"fp64", "tensor"}) {
        if (const auto percent = parse_number(rest.substr(0, rest.find('%')));
            percent && contains(to_lower(text.substr(0, at)), pipe)) {
            const std::string metric = "sm__pipe_" + pipe + "_cycles_active.avg.pct_of_peak_sustained_";
            pending_.back().said.emplace_back(file_->profile.counter(metric + over), *percent);
        }
    }
}

/// "… a total of 96 excessive sectors (75% of the total 128 sectors)"
void Readings::add_advice(std::string_view text) {
    add_busiest_pipe(text);
    using Pair = std::pair<std::string_view, std::string>;
    for (const auto& [phrase, metric] : {Pair{" excessive sectors (", "memory_l2_theoretical_sectors_global"},
                                         Pair{" excessive wavefronts (", "memory_l1_wavefronts_shared"}}) {
        const std::size_t at = text.find(phrase);
        if (at == std::string_view::npos || pending_.empty()) {
            continue;
        }
        const std::size_t start = text.substr(0, at).rfind(' ') + 1;
        if (const auto figures = integers_in(text.substr(start, text.find(')', at) - start)); figures.size() == 3) {
            Launch& launch = pending_.back().launch;
            launch.set(file_->profile.counter(metric), static_cast<double>(figures[2]));
            launch.set(file_->profile.counter(metric + "_ideal"), static_cast<double>(figures[2] - figures[0]));
        }
    }
}

/// Later releases give "Issue Slots Busy" and "SM Busy" over elapsed cycles, under the same labels. Over active
/// cycles, the first would be a quarter of the issue rate.
void Readings::tell_elapsed_from_active(Launch& launch) {
    constexpr double rounding = 0.2;
    Profile& profile = file_->profile;
    const double over_active = 25 * profile.value(launch, "sm__inst_issued.avg.per_cycle_active");
    if (profile.value(launch, "sm__inst_issued.avg.pct_of_peak_sustained_active") < over_active - rounding) {
        for (const std::string stem : {"sm__inst_issued", "sm__instruction_throughput"}) {
            const std::size_t active = profile.counter(stem + ".avg.pct_of_peak_sustained_active");
            launch.set(profile.counter(stem + ".avg.pct_of_peak_sustained_elapsed"), launch.get(active));
            launch.counters[active] = absent_number;
        }
    }
}

void Readings::convert(Pending& pending) {
    for (const auto& [meant, cell, line, extreme] : pending.readings) {
        if (const double value = file_->numbers.figure(cell, meant->power); extreme != nullptr) {
            pending.launch.*extreme = value;
        } else if (!std::isnan(value)) {
            pending.launch.set(meant->counter, value);
        } else if (tells_of_failure(meant->metric, cell)) {
            pending.launch.failed = true;
        } else if (is_damaged(cell, meant->metric, meant->has_unit)) {
            file_->skip(line, meant->metric + ", because \"" + cell.substr(0, 40) + "\" is no number");
        }
        if (meant->metric == opcodes_metric && pending.launch.opcodes.empty()) {
            pending.launch.opcodes = file_->numbers.named_instances(cell);
        }
    }
    for (const auto& [counter, value] : pending.said) { // rounded, so the page's own rows come first
        pending.launch.set(counter, value);
    }
    if (has_labels_) {
        tell_elapsed_from_active(pending.launch);
    }
}

void Readings::flush() {
    for (Pending& pending : std::exchange(pending_, {})) {
        if (!pending.readings.empty()) {
            convert(pending);
            file_->add(std::move(pending.launch));
        }
    }
}

void Readings::finish() {
    flush();
    if (has_labels_ && !has_stalls_ && !std::exchange(file_->told_of_details, true)) {
        file_->context.note(file_->path, "this details page has no stall breakdown; profile with ncu --set full, and "
                                         "give the report itself or print it with --print-details all");
    }
}

} // namespace stallscope::ncu
