#include "data/diagnostics.hpp"

#include <fmt/core.h>

namespace stallscope::host {

std::string_view name_of(Severity severity) {
    constexpr std::array<std::string_view, 3> names{"note", "warning", "error"};
    return names.at(static_cast<std::size_t>(severity));
}

void Diagnostics::add(Diagnostic diagnostic) {
    constexpr std::size_t most_kept = 2000;
    if (seen_.size() >= most_kept && diagnostic.severity != Severity::error) {
        ++left_out_;
    } else if (seen_.insert(diagnostic.place + '\n' + diagnostic.message).second) {
        kept_.push_back(std::move(diagnostic));
    }
}

void Diagnostics::add_all(const Diagnostics& other) {
    for (Diagnostic& diagnostic : other.all()) {
        kept_.push_back(std::move(diagnostic));
    }
}

void Diagnostics::add_saved(const Table& saved) {
    const Column severity = saved["severity"];
    const Column input = saved["input"];
    const Column place = saved["place"];
    const Column message = saved["message"];
    for (std::size_t row = 0; row < saved.rows(); ++row) {
        Diagnostic diagnostic{Severity::note, input.string(row), place.string(row), message.string(row)};
        for (const Severity candidate : {Severity::warning, Severity::error}) {
            if (severity.text(row) == name_of(candidate)) {
                diagnostic.severity = candidate;
            }
        }
        kept_.push_back(std::move(diagnostic));
    }
}

void Diagnostics::drop_those_of_no_input() {
    std::erase_if(kept_, [](const Diagnostic& diagnostic) { return diagnostic.input.empty(); });
}

void Diagnostics::rename_input(std::string_view from, const std::string& to) {
    for (Diagnostic& diagnostic : kept_) {
        if (diagnostic.input == from) {
            diagnostic.input = to;
        }
    }
}

bool Diagnostics::has_errors() const {
    return std::any_of(kept_.begin(), kept_.end(), [](const Diagnostic& it) { return it.severity == Severity::error; });
}

std::vector<Diagnostic> Diagnostics::all() const {
    std::vector<Diagnostic> all = kept_;
    if (left_out_ != 0 && !kept_.empty()) {
        all.push_back({Severity::warning, kept_.back().input, {}, fmt::format("{} more are not listed", left_out_)});
    }
    return all;
}

Rows Diagnostics::table() const {
    Rows rows("diagnostics",
              {{"severity", Type::text}, {"input", Type::text}, {"place", Type::text}, {"message", Type::text}});
    const auto unless_empty = [](std::string_view text) { return text.empty() ? absent : std::optional(text); };
    for (const Diagnostic& diagnostic : all()) {
        rows.add(name_of(diagnostic.severity), unless_empty(diagnostic.input), unless_empty(diagnostic.place),
                 diagnostic.message);
    }
    return rows;
}

} // namespace stallscope::host
