#include "quantities.hpp"

#include <stallscope/internal/formulas.hpp>
#include <stallscope/internal/made_once.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope::topdown {
namespace {

/// Each is one expression, or a list of the spellings to try.
std::vector<Formula> compile_all(const Node& definitions) {
    std::vector<Formula> compiled;
    for (const Node definition : definitions) {
        const std::vector<std::string> spellings = definition.strings();
        compiled.emplace_back(definition,
                              spellings.size() == 1 ? spellings.front() : "COALESCE(" + join(spellings, ", ") + ")");
    }
    return compiled;
}

/// What the `*` of a pattern stands for in a name. A pattern without one matches only itself.
std::optional<std::string_view> match(std::string_view pattern, std::string_view name) {
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        return pattern == name ? std::optional(name) : std::nullopt;
    }
    if (name.size() < pattern.size() || !name.starts_with(pattern.substr(0, star)) ||
        !name.ends_with(pattern.substr(star + 1))) {
        return std::nullopt;
    }
    return name.substr(star, name.size() - pattern.size() + 1);
}

bool is_ignored(const Node& patterns, std::string_view name) {
    bool ignored = false;
    for (const Node pattern : patterns) {
        ignored = ignored || match(pattern.text(), name);
    }
    return ignored;
}

} // namespace

Quantities::Quantities(const Table& counters, const LaunchDevices& devices, const Node& definitions)
    : rows_(counters.rows()), devices_(devices), counters_(counters) {
    const auto compiled = made_once({definitions}, [&] { return compile_all(definitions); });
    for (std::size_t at = 0; at < definitions.size(); ++at) {
        named_[std::string(definitions.at(at).key())] = value_of((*compiled)[at].code);
    }
}

Series Quantities::evaluate(const Node& formula) {
    if (const auto found = named_.find(formula.text()); found != named_.end()) {
        return found->second;
    }
    const Expression code = Formula(formula).code;
    for (const std::string& name : code.names()) {
        if (!name.starts_with('$') && !named_.contains(name)) {
            std::vector<std::string> known;
            for (const auto& [quantity, series] : named_) {
                known.push_back(quantity);
            }
            std::sort(known.begin(), known.end());
            formula.fail("no quantity is named \"" + name + "\"" + suggestion(name, known));
        }
    }
    return value_of(code);
}

Series Quantities::value_of(const Expression& code) {
    const Value& value =
        values_.emplace_back(code.evaluate(rows_, [&](std::string_view name) { return look_up(name).operand(); }));
    return value.is_scalar() ? Series(value.number()) : Series(value.column());
}

Series Quantities::look_up(std::string_view name) {
    if (const auto found = named_.find(name); found != named_.end()) {
        return found->second;
    }
    if (name.starts_with('$')) {
        return named_[std::string(name)] = setting(name.substr(1));
    }
    const Column counter = counters_[name];
    return counter && !counter.is_text() ? Series(counter) : Series();
}

Series Quantities::setting(std::string_view name) {
    std::vector<double> figures = devices_.figure(name);
    if (!figures.empty() && std::equal(figures.begin() + 1, figures.end(), figures.begin())) {
        return Series(figures.front());
    }
    ColumnBuilder& column = settings_.emplace_back(Field{std::string(name)});
    column.cells<double>() = std::move(figures);
    return Series(column.view());
}

Series Quantities::operator[](std::string_view name) const {
    const auto found = named_.find(name);
    return found != named_.end() ? found->second : Series();
}

Group::Group(const Node& definition, const Table& counters, const Quantities& quantities)
    : complete_(static_cast<std::size_t>(definition["complete"].integer(std::numeric_limits<int>::max()))) {
    const std::vector<Column> columns = counters.columns();
    for (const Node pattern : definition.required("spellings")) {
        Spelling spelling;
        const auto add = [&](std::string_view spelled, Series values) {
            const std::string_view name = definition["rename"][spelled].text(spelled);
            const bool repeated =
                std::any_of(spelling.begin(), spelling.end(), [&](const Counter& other) { return other.name == name; });
            if (!repeated && !is_ignored(definition["ignore"], name)) {
                spelling.push_back({name, definition["labels"][name].text(name), values});
            }
        };
        for (const Node member : pattern) {
            add(member.key(), quantities[member.text()]);
        }
        const std::string_view text = pattern.is_map() ? std::string_view() : pattern.text();
        const std::size_t last_fixed = std::min(text.find('*'), text.size()) - 1;
        for (auto column = columns.begin(); !text.empty() && column != columns.end(); ++column) {
            // Most counters begin alike, so the quickest test is of the last letter before the star.
            const std::string_view full = column->name();
            if (text.front() == '*' || (last_fixed < full.size() && full[last_fixed] == text[last_fixed])) {
                if (const auto name = match(text, full)) {
                    add(*name, Series(*column));
                }
            }
        }
        if (!spelling.empty()) {
            spellings_.push_back(std::move(spelling));
        }
    }
}

void Group::read(std::size_t row, std::vector<Member>& members) const {
    members.clear();
    for (const Spelling& spelling : spellings_) {
        const auto before = static_cast<std::ptrdiff_t>(members.size());
        for (const Counter& counter : spelling) {
            if (const double value = counter.values[row]; value >= 0 && std::isfinite(value)) {
                members.push_back({counter.name, counter.label, value});
            }
        }
        if (std::ssize(members) > 2 * before) {
            members.erase(members.begin(), members.begin() + before);
        } else {
            members.erase(members.begin() + before, members.end());
        }
        if (is_complete(members.size())) {
            return;
        }
    }
}

} // namespace stallscope::topdown
