#include "metric_names.hpp"

namespace stallscope::ncu {
namespace {

std::string snake_case(std::string_view label) { return join(words(to_lower(label)), "_"); }

/// What the "*" of a pattern stands for in the label.
std::optional<std::string_view> match(std::string_view pattern, std::string_view label) {
    const std::string_view head = pattern.substr(0, pattern.find('*'));
    const std::string_view tail = pattern.substr(pattern.find('*') + 1);
    if (label.size() <= head.size() + tail.size() || !equal_ignoring_case(label.substr(0, head.size()), head) ||
        !equal_ignoring_case(label.substr(label.size() - tail.size()), tail)) {
        return std::nullopt;
    }
    return label.substr(head.size(), label.size() - head.size() - tail.size());
}

/// `--print-metric-name label-name` prints "Duration (gpu__time_duration.sum)".
std::optional<std::string_view> own_name(std::string_view label) {
    if (const std::size_t open = label.rfind(" ("); open != std::string_view::npos && label.ends_with(')')) {
        label = label.substr(open + 2, label.size() - open - 3);
    }
    const bool per_instruction = to_lower(label).starts_with("memory_") || contains(to_lower(label), "inst_executed");
    return !contains(label, " ") && (contains(label, "__") || per_instruction) ? std::optional(label) : std::nullopt;
}

} // namespace

std::string_view unit_of_metric(std::string_view name) {
    const std::string_view counter = name.substr(0, name.find('.', name.find("__")));
    if (contains(name, ".pct") || name.ends_with("_pct")) {
        return "%";
    }
    if (name.starts_with("device__") || name.starts_with("derived__") || name.ends_with("ratio") ||
        contains(name, ".per_cycle") || contains(name, ".peak_sustained") || name.ends_with(".max_rate")) {
        return "";
    }
    const bool rate = name.ends_with(".per_second");
    if (contains(counter, "_bytes") || name.starts_with("launch__shared_mem_")) {
        return rate ? "byte/s" : "byte";
    }
    if (contains(counter, "_cycles")) {
        return rate ? "hz" : "cycle";
    }
    return name.starts_with("gpu__time_") ? "ns" : "";
}

std::string in_own_case(std::string_view metric) {
    const std::string_view head = metric.substr(0, metric.find("__"));
    const std::string_view unit(
        std::find_if(head.rbegin(), head.rend(), [](char c) { return c == '.' || c == ':'; }).base(), head.end());
    const bool is_changed = head.size() < metric.size()
                                ? std::ranges::any_of(
                                      unit, [](char c) { return c != to_lower(c); })
                                : std::ranges::none_of(metric, [](char c) { return c >= 'a' && c <= 'z'; });
    return is_changed ? to_lower(metric) : std::string(metric);
}

void DisplayNames::load() {
    config_ = context_->config("nvidia", "display-names.yaml");
    for (const Node entry : config_.required("labels")) {
        labels_.emplace(to_lower(entry.key()), entry);
    }
}

std::optional<std::string> DisplayNames::by_pattern(std::string_view label, std::string_view table) const {
    for (const Node pattern : config_["patterns"]) {
        const auto matched = match(pattern.required("label").text(), label);
        if (matched && (!pattern["table"] || equal_ignoring_case(table, pattern["table"].text()))) {
            return replace_all(pattern.required("metric").text(), "*",
                               config_["words"][to_lower(*matched)].string(snake_case(*matched)));
        }
    }
    return std::nullopt;
}

std::string DisplayNames::metric(std::string_view label, std::string_view unit, std::string_view table) {
    if (const auto name = own_name(label)) {
        return in_own_case(*name);
    }
    if (!config_) {
        load();
    }
    if (const auto found = labels_.find(to_lower(label)); found != labels_.end()) {
        return found->second.is_map() ? found->second[unit].string() : found->second.string();
    }
    return by_pattern(label, table).value_or(std::string(label));
}

} // namespace stallscope::ncu
