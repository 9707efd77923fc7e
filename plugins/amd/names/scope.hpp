// What the names in an expression stand for: counters, figures of the machine, and formulas over both.
#pragma once

#include <stallscope/context.hpp>
#include <stallscope/internal/formulas.hpp>

#include <list>

namespace stallscope::amd {

/// A figure of the `system` table as text, or empty. Where the GPUs differ, it is that of the first launch.
std::string_view system_text(const Context& context, std::string_view name);

inline std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

/// The names that expressions may use on one input. It does not change once built, so threads may share it.
class Names {
public:
    /// With the figures of the first launch's GPU: corrected, or as the capture has them.
    static Names for_panels(const Context& context, bool corrected) { return {context, corrected}; }
    /// With the corrected figures of each launch's own GPU, and the formulas of configs/amd/model.yaml.
    static Names for_model(const Context& context);

    void define(const std::string& name, std::string_view formula);
    /// A map from names to formulas, in a configuration file.
    void define(const Node& formulas);

    std::size_t rows() const { return rows_; }
    /// False for a kernel trace, which has only sizes and times.
    bool has_counters() const { return has_counters_; }
    bool has_figure(std::string_view name) const { return figures_.contains(name); }
    double figure(std::string_view name) const;
    Column column(std::string_view name) const;

private:
    friend class Scope;

    Names(const Context& context, bool corrected);
    void vary_by_machine(const Context& context);

    std::size_t rows_;
    bool has_counters_ = false;
    bool has_level_files_;
    TextMap<Column> columns_;
    TextMap<double> figures_;
    std::list<ColumnBuilder> varying_; ///< the figures in which the GPUs differ
    TextMap<Expression> formulas_;
};

/// Evaluates expressions over some of the dispatches, and remembers the formulas that it has worked out.
class Scope {
public:
    /// With no `rows`, all dispatches. A row may come several times.
    explicit Scope(const Names& names, const std::vector<std::size_t>* rows = nullptr) : names_(&names), rows_(rows) {}

    /// `level` is a metric's coll_level: the pass whose counters it reads.
    Value evaluate(const Expression& expression, std::string_view level = {});
    Value evaluate(const Node& source) { return evaluate(Formula(source, source.text("None")).code); }

    /// The counter or figure whose lack leaves this expression without a value, or empty.
    std::string lacking(const Expression& expression, const Value& value, std::string_view level = {});

private:
    Operand look_up(std::string_view name, std::string_view level);
    std::string column_name(std::string_view name, std::string_view level) const;
    const Value* worked_out(std::string_view name, std::string_view level);
    Column selected(const Column& column);

    const Names* names_;
    const std::vector<std::size_t>* rows_;
    TextMap<std::optional<Value>> values_; ///< empty while the formula is being worked out
    TextMap<ColumnBuilder> selections_;
};

} // namespace stallscope::amd
