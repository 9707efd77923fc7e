// The join of `code`, `instructions` and `dependencies`: each launch's instructions. docs/evidence.md has the columns.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::diagnose {

/// Past the end of any table, so that every cell there is absent.
inline constexpr std::size_t no_row = std::numeric_limits<std::size_t>::max();

inline constexpr std::string_view stall_prefix = "stall_";

/// The columns `stall_KIND`.
std::vector<Column> stall_columns(const Table& table);

/// One instruction of a launch.
struct Site {
    std::size_t code = no_row;
    std::size_t measured = no_row; ///< in `instructions`
};

/// The part of one site's `stall_KIND` that it spends waiting for another.
struct Dependency {
    std::size_t waiter = 0;
    std::size_t producer = 0;
    std::string_view kind;
    double weight = 0;
};

/// The instructions of a launch. Launches with no measured rows share one if their code, size and totals agree.
struct Body {
    std::size_t first_row = 0; ///< in `quantities`
    std::optional<std::int64_t> launch{};
    std::optional<std::int64_t> code{};
    bool is_measured = false;
    double warps = absent_number;
    double instructions = absent_number; ///< that all its warps execute
    double warp_threads = absent_number;
    std::vector<Site> sites{};
    std::vector<Dependency> dependencies{};
};

struct Bodies {
    /// Valid until one of the tables changes.
    Bodies(const Context& context, const Table& quantities);

    Table code;
    Table instructions;
    Table dependencies;
    /// The column that `dependencies` refers to: `id` where instructions have one, else `address`.
    std::string_view key = instructions["id"] ? "id" : "address";
    std::vector<Body> all;
    std::vector<std::size_t> of_row; ///< for each row of `quantities`, a position in `all` or `no_row`
};

/// A column of `code`, or for an instruction that has no row there, of `instructions`.
class SiteColumn {
public:
    SiteColumn(Column in_code, Column measured) : in_code_(in_code), measured_(measured) {}
    SiteColumn(const Bodies& bodies, std::string_view name)
        : SiteColumn(bodies.code[name], bodies.instructions[name]) {}

    std::pair<const Column&, std::size_t> cell(Site site) const {
        return in_code_ && site.code != no_row ? std::pair<const Column&, std::size_t>(in_code_, site.code)
                                               : std::pair<const Column&, std::size_t>(measured_, site.measured);
    }
    std::string_view text(Site site) const { return cell(site).first.text(cell(site).second); }
    double number(Site site) const { return cell(site).first.number(cell(site).second); }
    std::optional<std::int64_t> integer(Site site) const { return cell(site).first.integer(cell(site).second); }

private:
    Column in_code_;
    Column measured_;
};

/// How often each site of a body ran, from the code's `runs`. Loops of unknown length take up what the launch's total
/// leaves over.
std::vector<double> fitted_executions(const Bodies& bodies, const Body& body);

} // namespace stallscope::diagnose
