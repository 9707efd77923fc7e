#include "pivot.hpp"

#include <stallscope/error.hpp>

namespace stallscope::amd {

void Pivot::select(const Dispatch& dispatch, const Shape& shape) {
    dispatch_ = dispatch;
    shape_ = shape;
    shape_[0] = dispatch.grid.total();
    shape_[1] = dispatch.block.total();
    enter(false);
}

/// Runs that nothing else tells apart are known by their times.
void Pivot::enter(bool is_other_run) {
    Key key{processes_.try_emplace(dispatch_.process, processes_.size()).first->second,
            dispatch_.id,
            dispatch_.gpu,
            dispatch_.kernel,
            comparable(shape_[0]),
            comparable(shape_[1]),
            comparable(shape_[2]),
            comparable(static_cast<double>(dispatch_.start))};
    if (!is_other_run && !groups_.contains(key)) {
        std::get<7>(key) = std::numeric_limits<double>::lowest();
    }
    selected_ = &groups_.try_emplace(key, Group{dispatch_, shape_}).first->second;
    selected_->durations.push_back({dispatch_.duration, 0});
}

void Pivot::add(std::string_view counter, double value) {
    auto found = positions_.find(counter);
    if (found == positions_.end()) {
        found = positions_.emplace(counter, names_.size()).first;
        names_.emplace_back(counter);
    }
    // In a real file nearly every dispatch has every counter, or those of one pass in twenty or thirty.
    // Otherwise the table grows with the square of the file.
    constexpr std::size_t sparsest = 100;
    constexpr std::size_t always_allowed = std::size_t{1} << 22U;
    if (groups_.size() * names_.size() > always_allowed + (sparsest * ++values_)) {
        throw InputError("its dispatches share hardly any counters; is Counter_Name the right column?");
    }
    const std::size_t position = found->second;
    const bool is_repeat = position < selected_->values.size() && !std::isnan(selected_->values[position]);
    if (is_repeat && repeats_ == Repeats::averaged && std::islessgreater(dispatch_.start, selected_->dispatch.start)) {
        selected_->durations.pop_back();
        enter(true);
    }
    ++selected_->durations.back().weight;
    if (selected_->values.size() <= position) {
        selected_->values.resize(names_.size(), absent_number);
    }
    double& kept = selected_->values[position];
    if (repeats_ == Repeats::last_wins || std::isnan(kept)) {
        kept = value;
    } else if (!std::isnan(value)) {
        kept += value;
        ++selected_->repeats[position];
    }
}

bool Pivot::has_like(const Dispatch& dispatch) const {
    return std::ranges::any_of(groups_, [&](const auto& entry) { return entry.second.dispatch.is_like(dispatch); });
}

std::vector<double> Pivot::values_like(const Dispatch& dispatch, std::string_view counter) const {
    std::vector<double> values;
    const auto found = positions_.find(counter);
    for (const auto& [key, group] : groups_) {
        if (found != positions_.end() && found->second < group.values.size() && group.dispatch.is_like(dispatch)) {
            const auto repeats = group.repeats.find(found->second);
            values.push_back(group.values[found->second] / (repeats != group.repeats.end() ? repeats->second + 1 : 1));
        }
    }
    return values;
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
        std::erase_if(group.durations, [](const Weighted& one) { return !(one.value > 0); });
        if (const double middle = weighted_median(std::move(group.durations)); !std::isnan(middle)) {
            group.dispatch.duration = middle;
        }
        pass.dispatches.push_back(group.dispatch);
    }
    return pass;
}

} // namespace stallscope::amd
