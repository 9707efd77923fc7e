#include "scope.hpp"

#include <stallscope/numbers.hpp>

#include <map>
#include <set>

namespace stallscope::amd {
namespace {

constexpr std::string_view level_counter = "SQ_ACCUM_PREV_HIRES";

/// Variables come from the joined file, whatever a metric's level. Only $denom follows it.
std::string_view level_of_formula(std::string_view name, std::string_view level) {
    return name.starts_with('$') && name != "$denom" ? std::string_view() : level;
}

bool is_hardware_counter(std::string_view name) {
    constexpr std::array blocks{"SQ", "TA_", "TD_", "TC", "GRBM_", "SPI_", "CP"};
    return std::any_of(blocks.begin(), blocks.end(), [&](const char* block) { return name.starts_with(block); });
}

using Machine = std::optional<std::int64_t>;

Machine first_machine(const Context& context) {
    const Machine first = context.table("launches")["machine"].integer(0);
    return first ? first : context.table("system")["machine"].integer(0);
}

std::string_view text_of(const Table& system, Machine machine, std::string_view name) {
    const Column names = system["name"];
    const Column machines = system["machine"];
    for (std::size_t row = 0; row < system.rows(); ++row) {
        if (names.text(row) == name && machines.integer(row) == machine) {
            return system["value"].text(row);
        }
    }
    return {};
}

TextMap<double> figures_of(const Context& context, Machine machine, bool corrected) {
    TextMap<double> figures;
    const Table system = context.table("system");
    const Column names = system["name"];
    const Column machines = system["machine"];
    const Column values = system["value"];
    const Column likely = corrected ? system["likely"] : Column();
    for (std::size_t row = 0; row < system.rows(); ++row) {
        if (machines.integer(row) == machine) {
            const std::string_view value = likely.has(row) ? likely.text(row) : values.text(row);
            figures.emplace(std::string("$").append(names.text(row)), parse_number(value).value_or(absent_number));
        }
    }
    const Node architecture = context.config("amd", "architectures.yaml")[text_of(system, machine, "gpu_arch")];
    for (const Node constant : architecture["constants"]) {
        figures.emplace(std::string("$").append(constant.key()), constant.number());
    }
    return figures;
}

} // namespace

std::string_view system_text(const Context& context, std::string_view name) {
    return text_of(context.table("system"), first_machine(context), name);
}

Names::Names(const Context& context, bool corrected)
    : rows_(context.table("launches").rows()), has_level_files_(context.table("pass_counters")),
      figures_(figures_of(context, first_machine(context), corrected)) {
    for (const char* name : {"counters", "pass_counters", "launches"}) {
        const Table table = context.table(name);
        if (table && table.rows() != rows_) {
            throw InputError(std::string(name) +
                             " no longer has a row for each launch; filter the table launches instead");
        }
        for (const Column& column : table.columns()) {
            columns_.emplace(column.name(), column);
            has_counters_ = has_counters_ || is_hardware_counter(column.name());
        }
    }
    define(context.config("amd", "variables.yaml"));
}

void Names::vary_by_machine(const Context& context) {
    const Column machine = context.table("launches")["machine"];
    std::map<Machine, TextMap<double>> machines;
    std::set<std::string> names;
    for (std::size_t row = 0; row < machine.size(); ++row) {
        if (const auto [own, is_new] = machines.try_emplace(machine.integer(row)); is_new) {
            own->second = figures_of(context, own->first, true);
            std::ranges::for_each(own->second, [&](const auto& figure) { names.insert(figure.first); });
        }
    }
    for (const std::string& name : machines.size() > 1 ? names : std::set<std::string>()) {
        ColumnBuilder& column = varying_.emplace_back(Field{name});
        for (std::size_t row = 0; row < rows_; ++row) {
            column.push(machines[machine.integer(row)].try_emplace(name, absent_number).first->second);
        }
        columns_.emplace(name, column.view());
    }
}

Names Names::for_model(const Context& context) {
    Names names(context, true);
    names.vary_by_machine(context);
    const Node model = context.config("amd", "model.yaml");
    names.define(model["terms"]);
    for (const Node of_one_unit : model["quantities"]) {
        names.define(of_one_unit);
    }
    return names;
}

void Names::define(const std::string& name, std::string_view formula) {
    formulas_.insert_or_assign(name, Expression(formula));
}

void Names::define(const Node& formulas) {
    for (const Node formula : formulas) {
        formulas_.insert_or_assign(std::string(formula.key()), Formula(formula).code);
    }
}

double Names::figure(std::string_view name) const {
    const auto found = figures_.find(name);
    return found == figures_.end() ? absent_number : found->second;
}

Column Names::column(std::string_view name) const {
    const auto found = columns_.find(name);
    return found == columns_.end() ? Column() : found->second;
}

Value Scope::evaluate(const Expression& expression, std::string_view level) {
    return expression.evaluate(rows_ != nullptr ? rows_->size() : names_->rows(),
                               [&](std::string_view name) { return look_up(name, level); });
}

std::string Scope::lacking(const Expression& expression, const Value& value, std::string_view level) {
    const std::vector<std::string> suspects =
        value.missing().empty() ? expression.names() : std::vector{std::string(value.missing())};
    for (const std::string& name : suspects) {
        if (const auto figure = names_->figures_.find(name); figure != names_->figures_.end()) {
            if (std::isnan(figure->second)) {
                return name;
            }
        } else if (const auto formula = names_->formulas_.find(name); formula != names_->formulas_.end()) {
            if (const Value* own = worked_out(name, level); own->is_scalar() && std::isnan(own->number())) {
                if (std::string cause = lacking(formula->second, *own, level_of_formula(name, level)); !cause.empty()) {
                    return cause;
                }
            }
        } else if (!value.missing().empty()) {
            return name.starts_with('$') ? name : column_name(name, level);
        }
    }
    return std::string(value.missing());
}

Operand Scope::look_up(std::string_view name, std::string_view level) {
    if (const Column column = names_->column(column_name(name, level))) {
        return selected(column);
    }
    if (const auto figure = names_->figures_.find(name); figure != names_->figures_.end()) {
        return figure->second;
    }
    const Value* value = worked_out(name, level);
    return value != nullptr ? value->operand() : Operand();
}

/// A level's sum is `LEVEL_ACCUM` among the other counters, or is in a level file. Panels of any age find either.
std::string Scope::column_name(std::string_view name, std::string_view level) const {
    constexpr std::string_view suffix = "_ACCUM";
    if (name.ends_with(suffix)) {
        std::string in_file =
            std::string(name.substr(0, name.size() - suffix.size())).append(".").append(level_counter);
        return names_->column(in_file) ? in_file : std::string(name);
    }
    if (level.empty()) {
        return std::string(name);
    }
    std::string in_file = std::string(level).append(".").append(name);
    std::string sum = std::string(level).append(suffix);
    if (names_->column(in_file) || (names_->has_level_files_ && !names_->column(sum))) {
        return in_file;
    }
    return name == level_counter ? sum : std::string(name);
}

const Value* Scope::worked_out(std::string_view name, std::string_view level) {
    const auto formula = names_->formulas_.find(name);
    if (formula == names_->formulas_.end()) {
        return nullptr;
    }
    level = level_of_formula(name, level);
    const auto [entry, added] = values_.try_emplace(std::string(level).append(".").append(name));
    std::optional<Value>& value = entry->second; // the reference outlasts a rehash
    if (added) {
        value = evaluate(formula->second, level);
    } else if (!value) {
        throw InputError("the formula of " + std::string(name) + " depends on itself");
    }
    return &*value;
}

Column Scope::selected(const Column& column) {
    if (rows_ == nullptr) {
        return column;
    }
    const Field field{std::string(column.name()), column.is_text() ? Type::text : Type::real};
    const auto [entry, added] = selections_.try_emplace(field.name, field);
    if (added) {
        for (const std::size_t row : *rows_) {
            entry->second.push(column, row);
        }
    }
    return entry->second.view();
}

} // namespace stallscope::amd
