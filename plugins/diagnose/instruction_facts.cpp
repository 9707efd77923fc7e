#include "instruction_facts.hpp"

#include <fmt/core.h>

#include <map>

namespace stallscope::diagnose {
namespace {

/// Absent if every cell is.
double sum_of(const Value& value, const SiteScope::Member& member) {
    double sum = absent_number;
    for (std::size_t row = member.first; row < member.last; ++row) {
        if (const double cell = value.number(row); !std::isnan(cell)) {
            sum = std::isnan(sum) ? cell : sum + cell;
        }
    }
    return sum;
}

/// A source line, or an instruction that has none.
struct Suspect {
    double weight = 0;
    std::size_t heaviest = 0; ///< among the body's sites
    double heaviest_weight = 0;
    bool has_line = false;
};

} // namespace

std::string Place::name() const {
    if (line) {
        return fmt::format("line {}", *line);
    }
    return address ? fmt::format("{:#x}", static_cast<std::uint64_t>(*address)) : "";
}

std::string Place::remark() const {
    if (note.empty() || name().empty()) {
        return {};
    }
    return line ? fmt::format("Line {}: {}.", *line, note) : fmt::format("At {}: {}.", name(), note);
}

InstructionFacts::InstructionFacts(const Context& context, const RuleBook& book, const Table& quantities,
                                   const Expression::Lookup& of_launch)
    : book_(&book), bodies_(context, quantities), scopes_(site_scopes(bodies_, book.instruction_terms(), of_launch)) {}

Operand InstructionFacts::sum(const Formula& formula, const Column& stated) {
    // A sum that reads itself through a launch's name finds the stated figure.
    if (const auto [found, is_new] = sums_.try_emplace(&formula, stated); !is_new) {
        return found->second;
    }
    std::size_t complete_rows = 0;
    while (complete_rows < stated.size() && stated.has(complete_rows)) {
        ++complete_rows;
    }
    if (complete_rows == bodies_.of_row.size()) {
        return stated;
    }
    std::vector<double> sums(bodies_.all.size(), absent_number);
    bool is_known = false;
    for (SiteScope& scope : scopes_) {
        if (const Value value = scope.evaluate(formula); value.missing().empty()) {
            is_known = true;
            for (const SiteScope::Member& member : scope.members()) {
                sums[member.body] = sum_of(value, member);
            }
        }
    }
    if (!is_known) {
        return stated;
    }
    ColumnBuilder& column = kept_.emplace_back(Field{});
    for (std::size_t row = 0; row < bodies_.of_row.size(); ++row) {
        const std::size_t body = bodies_.of_row[row];
        column.push(stated.has(row) || body == no_row ? stated.number(row) : sums[body]);
    }
    return sums_[&formula] = column.view();
}

Place InstructionFacts::place_of(Site site) const {
    const bool has_line = line_.integer(site) > 0;
    return {has_line ? file_.text(site) : "", has_line ? line_.integer(site) : absent, address_.integer(site),
            text_.text(site)};
}

InstructionFacts::Guilt InstructionFacts::weigh(const Value& weights, const SiteScope::Member& member) const {
    const std::vector<Site>& sites = bodies_.all[member.body].sites;
    std::vector<Suspect> suspects;
    std::map<std::pair<std::int64_t, std::string_view>, std::size_t> of_line;
    double total = 0;
    for (std::size_t at = 0; at < sites.size(); ++at) {
        const double weight = weights.number(member.first + at);
        if (!(weight > 0) || std::isinf(weight)) {
            continue;
        }
        const std::int64_t line = line_.integer(sites[at]).value_or(0);
        const std::size_t position =
            line > 0 ? of_line.try_emplace({line, file_.text(sites[at])}, suspects.size()).first->second
                     : suspects.size();
        Suspect& suspect = position == suspects.size() ? suspects.emplace_back() : suspects[position];
        const bool is_heaviest = weight > suspect.heaviest_weight;
        suspect = {suspect.weight + weight, is_heaviest ? at : suspect.heaviest,
                   std::max(weight, suspect.heaviest_weight), line > 0};
        total += weight;
    }
    if (suspects.empty()) {
        return {};
    }
    std::ranges::stable_sort(suspects, std::greater(), &Suspect::weight);
    constexpr std::size_t most_named = 3;
    std::vector<std::string> others;
    for (const Suspect& other : std::span(suspects).subspan(1)) {
        if (other.has_line && other.weight >= suspects[0].weight / 4 && others.size() < most_named) {
            const Place place = place_of(sites[other.heaviest]);
            others.push_back(fmt::format("{}:{}", base_name(place.file), *place.line));
        }
    }
    const Suspect& top = suspects[0];
    return {nullptr, member.first + top.heaviest, sites[top.heaviest], top.weight / total, total,
            {},      join(others, ", ")};
}

const std::vector<InstructionFacts::Guilt>& InstructionFacts::guilt(const Rule& rule) {
    const auto [found, is_new] = guilt_.try_emplace(&rule, bodies_.all.size());
    std::vector<Guilt>& all = found->second;
    if (!is_new) {
        return all;
    }
    for (SiteScope& scope : scopes_) {
        const auto is_open = [&](const SiteScope::Member& member) { return all[member.body].scope == nullptr; };
        for (auto blame = rule.blame.begin();
             blame != rule.blame.end() && std::ranges::any_of(scope.members(), is_open); ++blame) {
            const Value weights = scope.evaluate(blame->weight);
            for (const SiteScope::Member& member : scope.members()) {
                if (weights.missing().empty() && is_open(member)) {
                    Guilt& own = all[member.body] = weigh(weights, member);
                    own.scope = own.total > 0 ? &scope : nullptr;
                    own.note = blame->note;
                }
            }
        }
    }
    return all;
}

Place InstructionFacts::place(const Rule& rule, std::size_t row) {
    if (bodies_.of_row[row] == no_row) {
        return {};
    }
    const Guilt& own = guilt(rule)[bodies_.of_row[row]];
    Place found = place_of(own.site);
    found.note = own.scope != nullptr ? own.note : "";
    return found;
}

void InstructionFacts::push(ColumnBuilder& into, const Guilt& guilt, std::string_view name) {
    if (name == "share" || name == "total") {
        into.push(name == "share" ? guilt.share : guilt.total);
    } else if (name == "others") {
        guilt.others.empty() ? into.push(absent) : into.push(guilt.others);
    } else if (const Operand operand = guilt.scope->find(name); operand.scalar && into.field().type != Type::text) {
        into.push(*operand.scalar);
    } else {
        into.push(operand.column, operand.column.size() == 1 ? 0 : guilt.row);
    }
}

Operand InstructionFacts::guilty(const Rule& rule, std::string_view name) {
    const auto [found, is_new] = guilty_columns_[&rule].try_emplace(std::string(name));
    Operand& result = found->second;
    if (!is_new) {
        return result;
    }
    bool is_text = name == "place" || name == "others";
    bool exists = is_text || name == "share" || name == "total";
    for (SiteScope& scope : scopes_) {
        const Operand operand = scope.find(name);
        is_text = is_text || operand.column.is_text();
        exists = exists || operand.column || operand.scalar;
    }
    if (!exists || scopes_.empty()) {
        return result;
    }
    const std::vector<Guilt>& all = guilt(rule);
    ColumnBuilder& column = kept_.emplace_back(Field{std::string(name), is_text ? Type::text : Type::real});
    for (const std::size_t body : bodies_.of_row) {
        if (body == no_row || all[body].scope == nullptr) {
            column.push(absent);
        } else if (name == "place") {
            const std::string text = place_of(all[body].site).name();
            text.empty() ? column.push(absent) : column.push(text);
        } else {
            push(column, all[body], name);
        }
    }
    return result = column.view();
}

std::string InstructionFacts::missing(const Formula& formula) {
    std::string name;
    for (SiteScope& scope : scopes_) {
        name = scope.evaluate(formula).missing();
        if (name.empty()) {
            break;
        }
    }
    return name;
}

std::vector<std::string> InstructionFacts::known_names() const {
    std::vector<std::string> names{"executions", "threads", "transactions", "needed", "time", "caused"};
    for (const Table& table : {bodies_.code, bodies_.instructions}) {
        for (const std::string& name : table.column_names()) {
            names.push_back(name);
            if (name.starts_with("stall_")) {
                names.push_back(replace_all(name, "stall_", "caused_"));
            }
        }
    }
    for (const auto& [name, formula] : book_->instruction_terms()) {
        names.push_back(name);
    }
    std::ranges::sort(names);
    return names;
}

} // namespace stallscope::diagnose
