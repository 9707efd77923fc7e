#include "data/selection.hpp"

#include <boost/regex.hpp> // std::regex overflows the stack on long kernel names

namespace stallscope::host {
namespace {

/// What became of the launches of one kernel or input.
struct Fate {
    bool some_kept = false;
    bool some_dropped = false;
};

TextMap<Fate> fates(const Column& names, std::span<const std::uint8_t> keep) {
    std::vector<Fate> by_code(names.dictionary_size());
    for (std::size_t row = 0; row < keep.size(); ++row) {
        if (names.is_text() && names.has(row)) {
            Fate& fate = by_code[static_cast<std::size_t>(names.code(row))];
            (keep[row] != 0 ? fate.some_kept : fate.some_dropped) = true;
        }
    }
    TextMap<Fate> by_name;
    for (std::size_t code = 0; code < by_code.size(); ++code) {
        by_name.emplace(names.word(static_cast<std::int32_t>(code)), by_code[code]);
    }
    return by_name;
}

/// A row without a launch goes with the last launch of its kernel or, in saved results, of its input. Saved metrics
/// over all of an input's launches go with the first, because they cannot be worked out again for the rest.
void drop_rows_of_no_launch(Dataset& dataset, StoredTable& table, const TextMap<Fate>& kernels,
                            const TextMap<Fate>& inputs) {
    const Column launch = table.view()["launch"];
    const Column kernel = table.view()["kernel"];
    const Column input = table.view()["input"];
    const auto fate_of = [](const TextMap<Fate>& all, std::string_view name) {
        const auto found = all.find(name);
        return found == all.end() ? Fate() : found->second;
    };
    const auto is_gone = [](Fate fate) { return fate.some_dropped && !fate.some_kept; };
    std::vector<std::uint8_t> keep(table.rows(), 1);
    for (std::size_t row = 0; row < keep.size(); ++row) {
        if (launch.has(row)) {
            continue;
        }
        const Fate of_input = dataset.restored ? fate_of(inputs, input.text(row)) : Fate();
        if (is_gone(fate_of(kernels, kernel.text(row))) || is_gone(of_input)) {
            keep[row] = 0;
        } else if (of_input.some_dropped && !kernel.has(row) && table.name() == "metrics") {
            keep[row] = 0;
            dataset.diagnostics.add({Severity::warning, input.string(row), input.string(row),
                                     "the saved metrics over all its launches are left out; for those of the "
                                     "launches chosen, analyse the input itself"});
        }
    }
    table.keep(keep);
}

} // namespace

Selection::Selection(std::string kernel, std::vector<std::int64_t> launches)
    : kernel_(std::move(kernel)), launches_(std::move(launches)) {
    if (kernel_.empty()) {
        return;
    }
    const boost::regex pattern(kernel_, boost::regex::no_except);
    if (pattern.status() != 0) {
        throw InputError("--kernel", "\"" + kernel_ + "\" is not a regular expression; put \\ before ( ) [ * + ?");
    }
    // A name pasted from a report is full of brackets that its user means literally.
    matches_ = [pattern, literal = kernel_](std::string_view name) {
        try {
            return name == literal || boost::regex_search(name.data(), name.data() + name.size(), pattern);
        } catch (const std::runtime_error&) {
            throw InputError("--kernel", "\"" + literal + "\" takes too long to match; simplify it");
        }
    };
}

bool Selection::keeps(std::int64_t launch, std::string_view kernel) const {
    const bool numbered = launches_.empty() || std::find(launches_.begin(), launches_.end(), launch) != launches_.end();
    return numbered && (!matches_ || matches_(kernel));
}

std::vector<std::uint8_t> Selection::kept_launches(const Table& launches) const {
    const Column launch = launches["launch"];
    const Column kernel = launches["kernel"];
    const Column input = launches["input"];
    std::vector<std::optional<bool>> matching(kernel.dictionary_size() + 1); // each name is matched once
    std::vector<std::uint8_t> keep(launches.rows());
    std::int64_t first = 0; // saved results hold several inputs, and each counts its launches from 0
    for (std::size_t row = 0; row < keep.size(); ++row) {
        const std::int64_t number = launch.integer(row).value_or(static_cast<std::int64_t>(row));
        first = row != 0 && input.code(row) != input.code(row - 1) ? number : first;
        std::optional<bool>& matches = matching[static_cast<std::size_t>(kernel.code(row)) + 1];
        if (!matches) {
            matches = !matches_ || matches_(kernel.text(row));
        }
        keep[row] = *matches && (launches_.empty() || std::ranges::count(launches_, number - first) != 0) ? 1 : 0;
    }
    return keep;
}

void Selection::apply(Dataset& dataset) const {
    const Table launches = dataset.view("launches");
    if (keeps_all() || !launches) {
        return;
    }
    const std::vector<std::uint8_t> keep = kept_launches(launches);
    const TextMap<Fate> kernels = fates(launches["kernel"], keep);
    const TextMap<Fate> inputs = fates(launches["input"], keep);
    dataset.keep_rows("launches", keep);
    for (const auto& table : dataset.tables()) {
        if (table->name() != "launches" && (table->field("kernel") != nullptr || table->field("input") != nullptr)) {
            drop_rows_of_no_launch(dataset, *table, kernels, inputs);
        }
    }
}

std::string Selection::flags() const {
    std::vector<std::string> typed;
    if (!kernel_.empty()) {
        typed.push_back("--kernel " + kernel_);
    }
    for (const std::int64_t launch : launches_) {
        typed.push_back("--launch " + std::to_string(launch));
    }
    return join(typed, " ");
}

} // namespace stallscope::host
