#include "shorthand.hpp"

#include <stallscope/expression.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope::amd_split {
namespace {

constexpr std::size_t deepest_reference = 16;
constexpr std::size_t longest_cell = 100'000;
constexpr std::string_view channel_mark = "::_1";

std::vector<std::string> keys_of(const Node& map) {
    std::vector<std::string> keys;
    for (const Node member : map) {
        keys.emplace_back(member.key());
    }
    return keys;
}

/// Whether a list such as "gfx90a gfx942", written at `place`, has the architecture.
bool lists(std::string_view list, std::string_view architecture, const Node& place) {
    const auto names = words(list);
    for (const std::string_view name : names) {
        if (std::find(architectures.begin(), architectures.end(), name) == architectures.end()) {
            place.fail("no architecture named \"" + std::string(name) + "\"" +
                       suggestion(name, {architectures.begin(), architectures.end()}));
        }
    }
    return std::find(names.begin(), names.end(), architecture) != names.end();
}

/// A formula may be a map from lists of architectures, and `other`, to formulas. Null if none applies.
Node variant_for(const Node& formula, std::string_view architecture) {
    if (!formula.is_map()) {
        return formula;
    }
    for (const Node variant : formula) {
        if (variant.key() != "other" && lists(variant.key(), architecture, variant)) {
            return variant;
        }
    }
    return formula["other"];
}

/// Whether the text is one name, number or call, and so needs no parentheses.
bool is_one_term(std::string_view text) {
    int depth = 0;
    return std::none_of(text.begin(), text.end(), [&](char c) {
        depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
        return depth == 0 && contains(" +-*/%<>=", {&c, 1});
    });
}

bool is_whole_argument(std::string_view before, std::string_view after) {
    before = trim(before);
    after = trim(after);
    return (before.empty() || before.ends_with('(') || before.ends_with(',')) &&
           (after.empty() || after.starts_with(')') || after.starts_with(','));
}

/// Replaces each `${name}` and `${name argument}` in the cells of one metric.
class Expander {
public:
    Expander(const Node& formulas, const Node& metric, std::string_view architecture)
        : formulas_(formulas), metric_(metric), architecture_(architecture) {}

    /// Nothing if the text needs a formula that the architecture lacks.
    std::optional<std::string> expand(std::string_view text, std::size_t depth = 0) const {
        std::string out;
        for (std::size_t start = 0; (start = text.find("${")) != std::string_view::npos;) {
            const std::size_t end = closing_brace(text, start);
            const auto inner = resolve(trim(text.substr(start + 2, end - start - 2)), depth);
            if (!inner) {
                return std::nullopt;
            }
            out += text.substr(0, start);
            text.remove_prefix(end + 1);
            out += is_one_term(*inner) || is_whole_argument(out, text) ? *inner : "(" + *inner + ")";
            check_length(out.size());
        }
        return out.append(text);
    }

private:
    std::size_t closing_brace(std::string_view text, std::size_t start) const {
        for (std::size_t at = start, open = 0; at < text.size(); ++at) {
            open += text[at] == '{' ? 1 : 0;
            if (text[at] == '}' && --open == 0) {
                return at;
            }
        }
        metric_.fail("\"${\" is never closed");
    }

    void check_length(std::size_t bytes) const {
        if (bytes > longest_cell) {
            metric_.fail("its formulas expand past the limit of " + std::to_string(longest_cell) + " bytes");
        }
    }

    std::optional<std::string> resolve(std::string_view reference, std::size_t depth) const {
        const std::string name(reference.substr(0, reference.find(' ')));
        const Node definition = metric_[name] ? metric_[name] : formulas_[name];
        if (!definition) {
            metric_.fail("no key or formula named \"" + name + "\"" + suggestion(name, keys_of(formulas_)));
        }
        if (depth == deepest_reference) {
            definition.fail("the formula refers to itself, or lies more than " + std::to_string(depth) + " deep");
        }
        const Node formula = variant_for(definition, architecture_);
        if (!formula) {
            return std::nullopt;
        }
        const std::string_view argument = trim(reference.substr(name.size()));
        const std::string_view body = trim(formula.text());
        if (body.empty()) {
            formula.fail("the formula is empty");
        }
        if (argument.empty() == contains(body, "%%")) {
            metric_.fail("\"" + name + (argument.empty() ? "\" needs an argument" : "\" takes no argument"));
        }
        check_length(argument.size() * static_cast<std::size_t>(std::count(body.begin(), body.end(), '%')) / 2);
        return expand(replace_all(body, "%%", argument), depth + 1);
    }

    Node formulas_;
    Node metric_;
    std::string_view architecture_;
};

void check_expression(const Node& metric, const std::string& cell) {
    try {
        const Expression compiled(replace_all(cell, channel_mark, "0"));
    } catch (const InputError& error) {
        metric.fail(error.what());
    }
}

std::optional<Yaml> cells_of(const Node& metric, const Node& layout, const Expander& expander) {
    Yaml cells;
    for (const Node pattern : layout.required("cells")) {
        const auto cell = expander.expand(pattern.text());
        if (!cell) {
            return std::nullopt;
        }
        if (pattern.key() != "unit") {
            check_expression(metric, *cell);
        }
        cells.set(pattern.key(), Yaml::of(*cell));
    }
    if (metric["coll_level"]) {
        cells.set("coll_level", Yaml::of(metric["coll_level"]));
    }
    return cells;
}

void describe(const Node& metric, Yaml& descriptions) {
    const std::string_view about = trim(metric["about"].text());
    if (about.empty()) {
        return;
    }
    const Yaml* const earlier = descriptions.find(metric.key());
    if (earlier == nullptr) {
        descriptions.set(metric.key(), Yaml::of(about));
    } else if (earlier->text != about) {
        metric.fail("the panel has another metric of this name, and can hold only one description for both");
    }
}

} // namespace

Yaml spell_out(const Node& unified, const Node& table, std::string_view architecture, Yaml& descriptions) {
    const Node layout = unified["layouts"][table["layout"].text()];
    if (!layout) {
        table["layout"].fail("no layout named \"" + table["layout"].string() + "\"" +
                             suggestion(table["layout"].text(), keys_of(unified["layouts"])));
    }
    Yaml metrics;
    for (const Node metric : table.required("metric")) {
        if (metric.key() == "placeholder_range") {
            metrics.set(metric.key(), Yaml::of(metric));
        } else if (!metric["only"] || lists(join(metric["only"].strings(), " "), architecture, metric["only"])) {
            if (auto cells = cells_of(metric, layout, Expander(unified["formulas"], metric, architecture))) {
                metrics.set(metric.key(), std::move(*cells));
                describe(metric, descriptions);
            }
        }
    }
    Yaml spelt;
    for (const Node member : table) {
        if (member.key() == "layout") {
            spelt.set("header", Yaml::of(layout.required("header")));
        } else {
            spelt.set(member.key(), member.key() == "metric" ? metrics : Yaml::of(member));
        }
    }
    return spelt;
}

} // namespace stallscope::amd_split
