#include "scope.hpp"

#include <stallscope/numbers.hpp>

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

} // namespace

std::string_view system_text(const Context& context, std::string_view name) {
    const Table system = context.table("system");
    const Column names = system["name"];
    for (std::size_t row = 0; row < system.rows(); ++row) {
        if (names.text(row) == name) {
            return system["value"].text(row);
        }
    }
    return {};
}

Names::Names(const Context& context, bool prefer_likely)
    : rows_(context.table("launches").rows()), has_level_files_(context.table("pass_counters")) {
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
    const Table system = context.table("system");
    const Column names = system["name"];
    const Column values = system["value"];
    const Column likely = prefer_likely ? system["likely"] : Column();
    for (std::size_t row = 0; row < system.rows(); ++row) {
        const std::string_view value = likely.has(row) ? likely.text(row) : values.text(row);
        figures_.emplace(std::string("$").append(names.text(row)), parse_number(value).value_or(absent_number));
    }
    const Node architecture = context.config("amd", "architectures.yaml")[system_text(context, "gpu_arch")];
    for (const Node constant : architecture["constants"]) {
        figures_.emplace(std::string("$").append(constant.key()), constant.number());
    }
    define(context.config("amd", "variables.yaml"));
}

Names Names::for_model(const Context& context) {
    Names names(context, true);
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
    if (const auto figure = names_->figures_.find(name); figure != names_->figures_.end()) {
        return figure->second;
    }
    if (const Column column = names_->column(level.empty() ? name : column_name(name, level))) {
        return selected(column);
    }
    const Value* value = worked_out(name, level);
    return value != nullptr ? value->operand() : Operand();
}

std::string Scope::column_name(std::string_view name, std::string_view level) const {
    if (!level.empty() && names_->has_level_files_) {
        return std::string(level).append(".").append(name);
    }
    return !level.empty() && name == level_counter ? std::string(level).append("_ACCUM") : std::string(name);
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
