#include "data/selection.hpp"

#include <boost/regex.hpp> // std::regex overflows the stack on long kernel names

namespace stallscope::host {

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

void Selection::apply(Dataset& dataset) const {
    const Table launches = dataset.view("launches");
    if (keeps_all() || !launches) {
        return;
    }
    const Column launch = launches["launch"];
    const Column kernel = launches["kernel"];
    std::vector<std::uint8_t> keep(launches.rows());
    const Column input = launches["input"];
    std::int64_t first = 0; // saved results hold several inputs, and each counts its launches from 0
    for (std::size_t row = 0; row < keep.size(); ++row) {
        const std::int64_t number = launch.integer(row).value_or(-1);
        first = row != 0 && input.code(row) != input.code(row - 1) ? number : first;
        keep[row] = keeps(number - first, kernel.text(row)) ? 1 : 0;
    }
    dataset.keep_rows("launches", keep);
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
