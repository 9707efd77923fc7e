#include "slips.hpp"

#include <stallscope/schema/tables.hpp>
#include <stallscope/suggest.hpp>

#include <set>

namespace stallscope::diagnose {
namespace {

using Names = std::set<std::string>;

/// Names that differ in a digit, as `busy_l1` and `busy_l2` do, are different on purpose.
bool is_near(const std::string& typed, const std::string& known) {
    constexpr std::size_t long_name = 10;
    const std::size_t most_edits = known.size() >= long_name ? 2 : 1;
    const auto digits = [](std::string name) {
        std::erase_if(name, std::not_fn(is_digit));
        return name;
    };
    return std::max(typed.size(), known.size()) - std::min(typed.size(), known.size()) <= most_edits &&
           digits(typed) == digits(known) && edit_distance(typed, known) <= most_edits;
}

/// Empty if the name is known, or like none that is.
std::string meant(const std::string& typed, const Names& known) {
    std::vector<std::string> near;
    if (!known.contains(typed)) {
        std::ranges::copy_if(known, std::back_inserter(near), [&](const auto& name) { return is_near(typed, name); });
    }
    return near.empty() ? "" : std::ranges::min(near, {}, [&](const auto& name) { return edit_distance(typed, name); });
}

} // namespace

void warn_of_slips(Context& context, const RuleBook& book, const std::vector<std::string>& at_hand,
                   const std::vector<std::string>& told) {
    Names known = book.bundled_names();
    known.insert(at_hand.begin(), at_hand.end());
    for (const std::string& resource : book.resource_names()) {
        known.insert("busy_" + resource);
    }
    for (const schema::TableInfo& table : schema::tables) {
        if (table.name == "launches" || table.name == "code" || table.name == "instructions") {
            std::ranges::for_each(table.columns, [&](const auto& column) { known.emplace(column.name); });
        }
    }
    Names read;
    for (const Formula* formula : book.users_formulas()) {
        std::ranges::copy(formula->code.names(), std::inserter(read, read.end()));
    }
    for (const Node definition : book.users_definitions()) {
        const std::string name(definition.key());
        if (const std::string other = read.contains(name) ? "" : meant(name, book.bundled_names()); !other.empty()) {
            context.warn(definition.place(), "no rule reads \"" + name + "\"; did you mean \"" + other + "\"?");
        }
        known.insert(name);
    }
    Names warned(told.begin(), told.end());
    for (const Formula* formula : book.users_formulas()) {
        for (const std::string& name : formula->code.names()) {
            if (const std::string other = meant(name, known); !other.empty() && warned.insert(name).second) {
                context.warn(formula->node.place(),
                             "\"" + name + "\" is unknown, and counts as absent; did you mean \"" + other + "\"?");
            }
        }
    }
}

} // namespace stallscope::diagnose
