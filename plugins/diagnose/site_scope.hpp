// What an expression about instructions can read.
#pragma once

#include "bodies.hpp"

#include <stallscope/internal/formulas.hpp>

#include <deque>
#include <set>

namespace stallscope::diagnose {

/// The columns in which a body has any value. To its expressions, the others do not exist.
struct KnownColumns {
    std::set<std::string_view> in_code;
    std::set<std::string_view> measured;

    bool has(std::string_view name) const { return in_code.contains(name) || measured.contains(name); }
    bool operator==(const KnownColumns&) const = default;
};

/// The sites of bodies that know the same columns, end to end, so that an expression runs once over them all.
class SiteScope {
public:
    struct Member {
        std::size_t body = 0;
        std::size_t first = 0; ///< its rows here
        std::size_t last = 0;
    };

    /// `of_launch` resolves the names of a launch, with a cell for each row of `quantities`.
    SiteScope(const Bodies& bodies, KnownColumns known, const std::vector<std::size_t>& members,
              const TextMap<Formula>& terms, Expression::Lookup of_launch);
    SiteScope(const SiteScope&) = delete; // the formulas' scope points back at this object
    SiteScope(SiteScope&&) = delete;
    SiteScope& operator=(const SiteScope&) = delete;
    SiteScope& operator=(SiteScope&&) = delete;
    ~SiteScope() = default;

    const std::vector<Member>& members() const { return members_; }
    /// The KIND of each `stall_KIND` that was measured.
    const std::vector<std::string>& stall_kinds() const { return stall_kinds_; }
    Operand find(std::string_view name) { return scope_.find(name); }
    Value evaluate(const Formula& formula) { return scope_.evaluate(formula); }

private:
    using Cells = std::vector<double>;

    Operand column(std::string_view name);
    Operand derive(std::string_view name);
    Operand gather(std::string_view name);
    Operand with_gaps_filled(const Column& measured, const Column& inferred);
    Operand executions();
    Operand caused(std::string_view kind);
    Operand sum_over_kinds(std::string_view prefix);
    Operand product(std::string_view left, std::string_view right);
    Operand keep(Cells cells);
    /// A cell for each site, from `value(body, site)`.
    template <class Function> Cells each_site(Function value) const;

    const Bodies* bodies_;
    KnownColumns known_;
    std::vector<Member> members_;
    std::vector<std::string> stall_kinds_;
    Expression::Lookup of_launch_;
    std::deque<ColumnBuilder> kept_;
    TextMap<Operand> columns_;
    FormulaScope scope_;
};

/// One scope for each set of known columns.
std::deque<SiteScope> site_scopes(const Bodies& bodies, const TextMap<Formula>& terms,
                                  const Expression::Lookup& of_launch);

} // namespace stallscope::diagnose
