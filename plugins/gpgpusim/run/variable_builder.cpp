#include "variable_builder.hpp"

namespace stallscope::gpgpusim {
namespace {

bool is_index(double number) {
    return number >= 0 && number < 9e15 && static_cast<double>(static_cast<std::int64_t>(number)) == number;
}

void store(Row& row, std::uint32_t sample, double value) {
    row.end = sample + 1;
    if (value != 0) {
        row.samples.push_back(sample);
        row.values.push_back(value);
    }
}

} // namespace

VariableBuilder::VariableBuilder(Definition definition)
    : variable_{std::move(definition)}, holding_(variable_.definition.source == "inferred") {}

std::string_view VariableBuilder::add(std::uint32_t sample, Numbers numbers, bool has_commas) {
    Definition& definition = variable_.definition;
    if (holding_ && held_lines_.empty() && has_commas) {
        definition.kind = Kind::sparse;
        definition.organisation = Organisation::sparse;
        holding_ = false;
    }
    if (has_commas && definition.organisation != Organisation::sparse) {
        return "numbers without commas";
    }
    if (!holding_) {
        return place(sample, numbers);
    }
    held_lines_.push_back({sample, static_cast<std::uint32_t>(numbers.size())});
    held_numbers_.insert(held_numbers_.end(), numbers.begin(), numbers.end());
    return {};
}

Variable VariableBuilder::finish() {
    if (!held_lines_.empty()) {
        infer_shape();
    }
    Numbers rest = held_numbers_;
    for (const HeldLine& line : held_lines_) {
        place(line.sample, rest.first(line.count));
        rest = rest.subspan(line.count);
    }
    return std::move(variable_);
}

std::string_view VariableBuilder::place(std::uint32_t sample, Numbers numbers) {
    switch (variable_.definition.organisation) {
    case Organisation::scalar:
        for (const double value : numbers) {
            store(row({0, 0}), claim(sample), value);
        }
        return {};
    case Organisation::implicit:
        sample = claim(sample);
        for (std::size_t position = 0; position < numbers.size(); ++position) {
            store(row({position, 0}), sample, numbers[position]);
        }
        return {};
    case Organisation::index: return place_indexed(sample, numbers, 1) ? "" : "an index and a value";
    case Organisation::index2d: return place_indexed(sample, numbers, 2) ? "" : "two indices and a value";
    default: return place_pairs(sample, numbers) ? "" : "pairs of a row and a value";
    }
}

bool VariableBuilder::place_indexed(std::uint32_t sample, Numbers numbers, std::size_t indices) {
    if (numbers.size() != indices + 1 || !is_index(numbers[0]) || !is_index(numbers[indices - 1])) {
        return false;
    }
    Row& target =
        row({static_cast<std::int64_t>(numbers[0]), indices == 2 ? static_cast<std::int64_t>(numbers[1]) : 0});
    sample = std::max(sample, target.end);
    if (sample >= variable_.present.size()) {
        claim(sample);
    }
    store(target, sample, numbers.back());
    return true;
}

bool VariableBuilder::place_pairs(std::uint32_t sample, Numbers numbers) {
    for (std::size_t at = 0; at < numbers.size(); at += 2) {
        if (at + 1 == numbers.size() || !is_index(numbers[at])) {
            return false;
        }
    }
    sample = claim(sample);
    const bool zero_is_nothing = variable_.definition.organisation == Organisation::pairs;
    for (std::size_t at = 0; at < numbers.size(); at += 2) {
        if (zero_is_nothing && numbers[at + 1] == 0) {
            continue;
        }
        Row& target = row({static_cast<std::int64_t>(numbers[at]), 0});
        target.samples.push_back(sample);
        target.values.push_back(numbers[at + 1]);
        target.end = sample + 1;
    }
    return true;
}

/// A key that comes several times in a sample, always with one or two indices before its value, is indexed.
void VariableBuilder::infer_shape() {
    const std::size_t width = held_lines_.front().count;
    bool same_width = true;
    bool repeats = false;
    for (std::size_t line = 1; line < held_lines_.size(); ++line) {
        same_width = same_width && held_lines_[line].count == width;
        repeats = repeats || held_lines_[line].sample == held_lines_[line - 1].sample;
    }
    bool indexed = same_width && repeats && (width == 2 || width == 3);
    for (std::size_t at = 0; indexed && at < held_numbers_.size(); ++at) {
        indexed = at % width == width - 1 || is_index(held_numbers_[at]);
    }
    Definition& definition = variable_.definition;
    if (indexed) {
        definition.kind = width == 2 ? Kind::vector : Kind::vector2d;
        definition.organisation = width == 2 ? Organisation::index : Organisation::index2d;
    } else if (!same_width || width > 1) {
        definition.kind = Kind::vector;
        definition.organisation = Organisation::implicit;
    }
}

std::uint32_t VariableBuilder::claim(std::uint32_t sample) {
    std::vector<bool>& present = variable_.present;
    if (present.size() < sample) {
        present.resize(sample);
    }
    present.push_back(true);
    return static_cast<std::uint32_t>(present.size() - 1);
}

/// Rows come in the same order in every sample, so the next one is tried before a search.
Row& VariableBuilder::row(RowId id) {
    if (cursor_ == variable_.rows.end() || cursor_->first != id) {
        cursor_ = variable_.rows.try_emplace(id).first;
    }
    return (cursor_++)->second;
}

} // namespace stallscope::gpgpusim
