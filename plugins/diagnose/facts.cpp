#include "facts.hpp"

#include "repeats.hpp"

#include <stallscope/display.hpp>
#include <stallscope/launch_rows.hpp>

namespace stallscope::diagnose {
namespace {

constexpr std::string_view busy_prefix = "busy_";
constexpr std::string_view waiting_prefix = "waiting_";
constexpr std::string_view repeats_prefix = "repeats_";

bool is_found(const Operand& operand) { return operand.column || operand.scalar; }

} // namespace

std::string format_figure(double value, std::string_view format) {
    if (std::isfinite(value) && format == "%") {
        return format_fixed(100 * value, value > 0 && value < 0.01 ? 1 : 0) + "%";
    }
    if (std::isfinite(value) && format.size() == 1 && is_digit(format[0])) {
        return format_fixed(value, format[0] - '0');
    }
    return format_value(value, format);
}

Facts::Facts(const Context& context, const RuleBook& book)
    : book_(&book), quantities_(context.table("quantities")),
      others_{context.table("counters"), context.table("launches")},
      scope_(book.terms(), quantities_.rows(), [this](std::string_view name) { return find_or_absent(name); }),
      instructions_(context, book, quantities_, [this](std::string_view name) { return scope_.find(name); }) {
    for (const Column& column : quantities_.columns()) {
        if (column.name().starts_with(busy_prefix)) {
            resources_.push_back(
                {book.resource(column.name().substr(busy_prefix.size())), find(column.name()).column, column});
        } else if (column.name().starts_with(stall_prefix)) {
            const std::string_view kind = column.name().substr(stall_prefix.size());
            waits_.push_back({std::string(kind), book.is_queue(kind), column});
        }
    }
    for (const std::string& name : book.resource_names()) {
        const std::string busy = std::string(busy_prefix) + name;
        if (const Column inferred = quantities_[busy] ? Column() : find(busy).column) {
            resources_.push_back({book.resource(name), inferred, {}});
        }
    }
    derive_totals();
    columns_.clear(); // a term for a resource may have asked for a total too early
}

void Facts::derive_totals() {
    ColumnBuilder& stall_total = derived_.column({"stall_total"});
    ColumnBuilder& busiest = derived_.column({"busiest"});
    ColumnBuilder& saturation = derived_.column({"saturation"});
    ColumnBuilder& busiest_resource = derived_.column({"busiest_resource", Type::text});
    for (std::size_t row = 0; row < quantities_.rows(); ++row) {
        double total = 0;
        for (const Wait& wait : waits_) {
            total += number_or(wait.time.number(row), 0);
        }
        stall_total.push(total > 0 ? total : absent_number);

        const Busy* top = nullptr;
        double top_saturation = -1;
        for (const Busy& busy : resources_) {
            if (const double own = busy.share.number(row) / busy.resource.reach; own > top_saturation) {
                top = &busy;
                top_saturation = own;
            }
        }
        busiest.push(top != nullptr ? top->share.number(row) : absent_number);
        saturation.push(top != nullptr ? top_saturation : absent_number);
        top != nullptr ? busiest_resource.push(top->resource.label) : busiest_resource.push(absent);
    }
}

Operand Facts::find(std::string_view name) {
    constexpr std::string_view guilty_prefix = "guilty_";
    return rule_ != nullptr && name.starts_with(guilty_prefix)
               ? instructions_.guilty(*rule_, name.substr(guilty_prefix.size()))
               : scope_.find(name);
}

Operand Facts::find_or_absent(std::string_view name) {
    auto known = columns_.find(name);
    if (known == columns_.end()) {
        const Operand found = find_column(name);
        known = columns_.insert_or_assign(std::string(name), found).first;
    }
    return is_found(known->second) ? known->second : Operand(absent_number);
}

std::string Facts::missing(const Formula& formula) {
    FormulaScope strict(book_->user_terms(), quantities_.rows(), [this](std::string_view name) {
        const Operand found = find(name);
        const auto column = columns_.find(name);
        return column != columns_.end() && !is_found(column->second) && !book_->terms().contains(name) ? Operand()
                                                                                                       : found;
    });
    return std::string(strict.evaluate(formula).missing());
}

Operand Facts::find_column(std::string_view name) {
    if (const auto sum = book_->sums().find(name); sum != book_->sums().end()) {
        return instructions_.sum(sum->second, quantities_[name]);
    }
    if (const Column own = quantities_[name]) {
        return own;
    }
    if (const Column derived = derived_.view()[name]) {
        return derived;
    }
    if (name.starts_with(waiting_prefix)) {
        return waiting_share(name, name.substr(waiting_prefix.size()));
    }
    if (const Column figure =
            name.starts_with(repeats_prefix) ? quantities_[name.substr(repeats_prefix.size())] : Column()) {
        ColumnBuilder& medians = derived_.column({std::string(name)});
        medians.cells<double>() = median_of_repeats(others_.back(), quantities_, figure);
        return medians.view();
    }
    for (const Table& table : others_) {
        if (table[name]) {
            return aligned(table, name);
        }
    }
    return {};
}

// The states of a warp are exhaustive, so one that a profiler does not have takes none of the time.
Column Facts::waiting_share(std::string_view name, std::string_view kind) {
    const Column time = quantities_[std::string(stall_prefix).append(kind)];
    const Column total = derived_.column({"stall_total"}).view();
    ColumnBuilder& share = derived_.column({std::string(name)});
    for (std::size_t row = 0; row < quantities_.rows(); ++row) {
        share.push(number_or(time.number(row), 0) / total.number(row));
    }
    return share.view();
}

Column Facts::aligned(const Table& table, std::string_view name) {
    const LaunchRows theirs(table);
    const Column ours = quantities_["launch"];
    const Column source = table[name];
    ColumnBuilder& copy = derived_.column({std::string(name), source.type()});
    for (std::size_t row = 0; row < quantities_.rows(); ++row) {
        const auto found = theirs.find(ours.integer(row));
        found ? copy.push(source, *found) : copy.push(absent);
    }
    return copy.view();
}

std::vector<Launch> Facts::launches() {
    const Operand overhead = find("overhead");
    const Operand crowding = find("crowding");
    const Operand least_latency = find("least_latency");
    std::vector<Launch> all(quantities_.rows());
    for (std::size_t row = 0; row < all.size(); ++row) {
        Launch& launch = all[row];
        launch.limits.reserve(resources_.size());
        for (const Busy& busy : resources_) {
            launch.limits.push_back(
                {number_or(busy.share.number(row), 0), busy.resource.reach, busy.resource.device_wide});
        }
        launch.overhead = number_or(FormulaScope::number(overhead, row), 0);
        launch.crowding = number_or(FormulaScope::number(crowding, row), 1);
        launch.least_latency = number_or(FormulaScope::number(least_latency, row), 0);
    }
    return all;
}

const Value& Facts::value(const Formula& formula) {
    const auto found = values_.find(&formula);
    if (found != values_.end()) {
        return found->second;
    }
    Value made = formula.code.evaluate(quantities_.rows(), [this](std::string_view name) { return find(name); });
    return values_.emplace(&formula, std::move(made)).first->second;
}

std::vector<std::string> Facts::known_names() const {
    std::vector<std::string> names = quantities_.column_names();
    for (const TextMap<Formula>* named : {&book_->terms(), &book_->sums()}) {
        for (const auto& [name, formula] : *named) {
            names.push_back(name);
        }
    }
    for (const Table& table : others_) {
        const std::vector<std::string> more = table.column_names();
        names.insert(names.end(), more.begin(), more.end());
    }
    std::sort(names.begin(), names.end());
    return names;
}

std::string Facts::text(const std::vector<Sentence>& sentences, std::size_t row) {
    std::string out;
    for (const Sentence& sentence : sentences) {
        const std::size_t start = out.size();
        bool complete = !sentence.when || value(*sentence.when).holds(row);
        out += start != 0 ? " " : "";
        for (auto figure = sentence.figures.begin(); complete && figure != sentence.figures.end(); ++figure) {
            const Value& shown = value(figure->value);
            complete = !shown.text(row).empty() || std::isfinite(shown.number(row));
            out += figure->before;
            shown.column().is_text() ? out += shown.text(row) : out += format_figure(shown.number(row), figure->format);
        }
        complete ? static_cast<void>(out += sentence.ending) : out.resize(start);
    }
    return out;
}

} // namespace stallscope::diagnose
