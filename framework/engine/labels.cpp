#include "engine/labels.hpp"

#include <fmt/core.h>

namespace stallscope::host {
namespace {

constexpr std::string_view labels_table = "labels";

/// Drops what saved results say under this name, and tells whether they said anything.
bool forget(Dataset& dataset, std::string_view name) {
    const Column names = dataset.view(labels_table)["name"];
    std::vector<std::uint8_t> keep(names.size());
    for (std::size_t row = 0; row < keep.size(); ++row) {
        keep[row] = names.text(row) != name ? 1 : 0;
    }
    const bool found = std::ranges::count(keep, 0) != 0;
    if (found) {
        dataset.keep_rows(labels_table, keep);
    }
    return found;
}

void add_columns(Dataset& dataset, const Label& label, bool replaces) {
    for (const auto& table : dataset.tables()) {
        const Table rows = table->view();
        if (table->name() == labels_table || !(rows["input"] || rows["kernel"] || rows["launch"])) {
            continue;
        }
        if (rows[label.name] && !replaces) {
            throw InputError("--label", fmt::format("the table {} has a column \"{}\" of its own; choose another name",
                                                    table->name(), label.name));
        }
        Rows column(table->name(), {{label.name, Type::text}});
        column[0].cells<std::int32_t>().assign(rows.rows(), column[0].code_of(label.value));
        table->set_columns(column.view());
    }
}

} // namespace

void check_labels(const std::vector<Label>& labels) {
    std::set<std::string> names;
    for (const Label& label : labels) {
        const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.'; };
        if (label.name.empty() || !std::ranges::all_of(label.name, is_plain)) {
            throw InputError("--label", "a name has letters, digits, _, - and . only, unlike \"" + label.name + "\"");
        }
        if (!names.insert(label.name).second) {
            throw InputError("--label", "\"" + label.name + "\" is given twice");
        }
    }
}

void add_labels(Dataset& dataset, const std::vector<Label>& labels) {
    for (const Label& label : labels) {
        add_columns(dataset, label, forget(dataset, label.name));
        Rows rows(std::string(labels_table), {{"input", Type::text}, {"name", Type::text}, {"value", Type::text}});
        const Column inputs = dataset.view("launches")["input"];
        for (std::int32_t code = 0; std::cmp_less(code, inputs.dictionary_size()); ++code) {
            rows.add(inputs.word(code), label.name, label.value);
        }
        if (rows.size() == 0) {
            rows.add(absent, label.name, label.value);
        }
        dataset.append(rows.view());
    }
}

} // namespace stallscope::host
