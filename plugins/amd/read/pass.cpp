#include "pass.hpp"

#include <stallscope/error.hpp>
#include <stallscope/statistics.hpp>

#include <numeric>

namespace stallscope::amd {
namespace {

/// NaN does not order, so it cannot be part of a key.
double comparable(double number) { return std::isnan(number) ? -1 : number; }

std::string_view unit_of(std::string_view counter) {
    return counter == "LDS_Per_Workgroup" || counter == "Scratch_Per_Workitem" ? "byte" : "";
}

Dispatch with_mean_times(const std::vector<Pass>& passes, const std::vector<std::vector<std::size_t>>& matches,
                         std::size_t row) {
    Dispatch mean = passes.front().dispatches[row];
    Timestamp starts = 0;
    double durations = 0;
    double timed = 0;
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
        if (const Dispatch& own = passes[pass].dispatches[matches[pass][row]]; own.duration > 0) {
            starts += own.start;
            durations += own.duration;
            ++timed;
        }
    }
    if (timed > 0) {
        mean.start = std::round(starts / timed);
        mean.duration = durations / timed;
    }
    return mean;
}

enum class Strictness : std::uint8_t { order, gpu, id };

std::vector<std::size_t> match_in_order(const std::vector<Dispatch>& wanted, const std::vector<Dispatch>& other,
                                        JoinKey key, Strictness strictness) {
    using Key = std::tuple<const void*, double, std::int64_t, std::int64_t>;
    // Equal names share their address, having come from one KernelNames.
    const auto key_of = [&](const Dispatch& dispatch) {
        return Key(dispatch.kernel.data(), key == JoinKey::grid ? comparable(dispatch.grid) : 0,
                   strictness >= Strictness::gpu ? dispatch.gpu.value_or(-1) : 0,
                   strictness >= Strictness::id ? dispatch.id.value_or(-1) : 0);
    };
    std::vector<std::size_t> matches(wanted.size(), unmatched);
    if (std::ranges::equal(wanted, other, {}, key_of, key_of)) {
        std::iota(matches.begin(), matches.end(), 0);
        return matches;
    }
    std::map<Key, std::vector<std::size_t>> latest_first;
    for (std::size_t row = other.size(); row-- > 0;) {
        latest_first[key_of(other[row])].push_back(row);
    }
    for (std::size_t row = 0; row < wanted.size(); ++row) {
        if (std::vector<std::size_t>& left = latest_first[key_of(wanted[row])]; !left.empty()) {
            matches[row] = left.back();
            left.pop_back();
        }
    }
    return matches;
}

} // namespace

std::vector<double>& Pass::counter(std::string_view name) {
    if (name.empty() || name == "launch") {
        throw InputError("\"" + std::string(name) + "\" cannot be a counter's name");
    }
    return counters.column({std::string(name), Type::real, std::string(unit_of(name)), "measured"}).cells<double>();
}

std::vector<std::string> Pass::counter_names() {
    std::vector<std::string> names;
    for (std::size_t column = 1; column < counters.column_count(); ++column) {
        names.push_back(counters[column].field().name);
    }
    return names;
}

void Pass::append(Pass& other) {
    for (const std::string& name : other.counter_names()) {
        std::vector<double>& cells = counter(name);
        const std::vector<double>& added = other.counter(name);
        cells.resize(dispatches.size(), absent_number);
        cells.insert(cells.end(), added.begin(), added.end());
    }
    dispatches.insert(dispatches.end(), other.dispatches.begin(), other.dispatches.end());
    for (const std::string& name : counter_names()) {
        counter(name).resize(dispatches.size(), absent_number);
    }
}

std::vector<std::size_t> match_dispatches(const std::vector<Dispatch>& wanted, const std::vector<Dispatch>& other,
                                          JoinKey key) {
    // Ids and GPUs may differ between runs, so they count only if every dispatch then has a partner.
    std::vector<std::size_t> matches;
    for (const Strictness strictness : {Strictness::id, Strictness::gpu, Strictness::order}) {
        matches = match_in_order(wanted, other, key, strictness);
        if (std::ranges::find(matches, unmatched) == matches.end()) {
            break;
        }
    }
    return matches;
}

Pass join_passes(std::vector<Pass>& passes, JoinKey key) {
    if (passes.size() == 1) {
        return std::move(passes.front());
    }
    std::vector<std::vector<std::size_t>> matches;
    matches.reserve(passes.size());
    for (const Pass& pass : passes) {
        matches.push_back(match_dispatches(passes.front().dispatches, pass.dispatches, key));
    }
    Pass joined;
    std::vector<std::size_t> shared;
    for (std::size_t row = 0; row < passes.front().dispatches.size(); ++row) {
        if (std::all_of(matches.begin(), matches.end(), [&](const auto& match) { return match[row] != unmatched; })) {
            shared.push_back(row);
            joined.dispatches.push_back(with_mean_times(passes, matches, row));
        }
    }
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
        for (const std::string& name : passes[pass].counter_names()) {
            const std::vector<double> own = std::move(passes[pass].counter(name));
            std::vector<double>& cells = joined.counter(name);
            for (std::size_t at = cells.size(); at < shared.size(); ++at) {
                cells.push_back(own[matches[pass][shared[at]]]);
            }
        }
    }
    return joined;
}

void number_gpus(std::vector<Dispatch>& dispatches) {
    std::map<std::optional<std::int64_t>, std::int64_t> ranks;
    for (const Dispatch& dispatch : dispatches) {
        ranks.try_emplace(dispatch.gpu);
    }
    std::int64_t next = 0;
    for (auto& [label, rank] : ranks) {
        rank = next++;
    }
    for (Dispatch& dispatch : dispatches) {
        dispatch.gpu = ranks[dispatch.gpu];
    }
}

void Pivot::select(const Dispatch& dispatch, const Shape& shape) {
    // Instances are of one GPU, so the same id on another is another process's dispatch.
    const auto gpu = repeats_ == Repeats::averaged ? dispatch.gpu : std::nullopt;
    const Key key{dispatch.id, gpu, dispatch.kernel, comparable(shape[0]), comparable(shape[1]), comparable(shape[2])};
    selected_ = &groups_.try_emplace(key, Group{dispatch, shape}).first->second;
    selected_->timings.push_back({dispatch.duration, 0});
}

void Pivot::add(std::string_view counter, double value) {
    auto found = positions_.find(counter);
    if (found == positions_.end()) {
        found = positions_.emplace(counter, names_.size()).first;
        names_.emplace_back(counter);
    }
    ++selected_->timings.back().rows;
    // In a real file nearly every dispatch has every counter. Otherwise the table grows with the square of the file.
    constexpr std::size_t sparsest = 20;
    constexpr std::size_t always_allowed = std::size_t{1} << 22U;
    if (groups_.size() * names_.size() > always_allowed + (sparsest * ++values_)) {
        throw InputError("its dispatches share hardly any counters; is Counter_Name the right column?");
    }
    if (selected_->values.size() <= found->second) {
        selected_->values.resize(names_.size(), absent_number);
    }
    double& kept = selected_->values[found->second];
    if (repeats_ == Repeats::last_wins || std::isnan(kept)) {
        kept = value;
    } else if (!std::isnan(value)) {
        kept += value;
        ++selected_->repeats[found->second];
    }
}

double Pivot::median_duration(const Group& group) {
    std::vector<double> durations;
    for (const Timing& timing : group.timings) {
        if (timing.duration > 0) {
            durations.insert(durations.end(), std::max<std::size_t>(timing.rows, 1), timing.duration);
        }
    }
    return durations.empty() ? group.timings.front().duration : median(std::move(durations));
}

Pass Pivot::finish() {
    Pass pass;
    for (std::size_t at = 0; at < shape_names.size(); ++at) {
        const auto lacks = [&](const auto& entry) { return std::isnan(entry.second.shape[at]); };
        if (!std::all_of(groups_.begin(), groups_.end(), lacks)) {
            std::vector<double>& cells = pass.counter(shape_names[at]);
            for (const auto& [key, group] : groups_) {
                cells.push_back(group.shape[at]);
            }
        }
    }
    std::vector<std::vector<double>*> columns;
    for (const std::string& name : names_) {
        columns.push_back(&pass.counter(name));
        columns.back()->assign(groups_.size(), absent_number);
    }
    for (; !groups_.empty(); groups_.erase(groups_.begin())) {
        Group& group = groups_.begin()->second;
        for (const auto& [position, repeats] : group.repeats) {
            group.values[position] /= repeats + 1;
        }
        for (std::size_t position = 0; position < group.values.size(); ++position) {
            (*columns[position])[pass.dispatches.size()] = group.values[position];
        }
        group.dispatch.duration = median_duration(group);
        pass.dispatches.push_back(group.dispatch);
    }
    return pass;
}

} // namespace stallscope::amd
