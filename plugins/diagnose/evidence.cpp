// A sample lands on the instruction that waits, which is rarely the one to change. Where a profiler does not say what
// each one waits for, the code does: the nearest earlier instruction of a fitting kind whose scoreboard it reads.
#include "evidence.hpp"

#include "bodies.hpp"

#include <numeric>
#include <unordered_set>

namespace stallscope::diagnose {
namespace {

using LaunchNumber = std::optional<std::int64_t>;

void add_missing_quantities(Context& context) {
    std::unordered_set<LaunchNumber> seen{std::nullopt};
    const Column stated = context.table("quantities")["launch"];
    for (std::size_t row = 0; row < stated.size(); ++row) {
        seen.insert(stated.integer(row));
    }
    Rows added("quantities", {{"launch", Type::int64}});
    const auto add_launches = [&](const Column& launch, const Column& witness) {
        for (std::size_t row = 0; row < witness.size(); ++row) {
            const bool is_next = row == 0 || launch.integer(row) != launch.integer(row - 1);
            if (is_next && witness.has(row) && seen.insert(launch.integer(row)).second) {
                added.add(launch.integer(row));
            }
        }
    };
    add_launches(context.table("launches")["launch"], context.table("launches")["code"]);
    add_launches(context.table("instructions")["launch"], context.table("instructions")["launch"]);
    if (added.size() != 0) {
        context.append(added);
    }
}

/// Shares of a warp's time. They replace a launch's own stalls only where those are coarse: with no barriers apart.
void add_sampled_stalls(Context& context) {
    constexpr double many_samples = 100;
    const Table quantities = context.table("quantities");
    const Table instructions = context.table("instructions");
    const std::vector<Column> stated = stall_columns(quantities);
    const std::vector<Column> sampled = stall_columns(instructions);
    const Column barriers = quantities["stall_barrier"];
    const Column own_launch = quantities["launch"];
    std::unordered_map<LaunchNumber, std::vector<double>> sums;
    for (std::size_t row = 0; row < quantities.rows() && !sampled.empty(); ++row) {
        if (!barriers.has(row)) {
            sums.emplace(own_launch.integer(row), sampled.size());
        }
    }
    const Column launch = instructions["launch"];
    for (std::size_t row = 0; row < launch.size() && !sums.empty(); ++row) {
        const auto found = sums.find(launch.integer(row));
        for (std::size_t kind = 0; found != sums.end() && kind < sampled.size(); ++kind) {
            found->second[kind] += std::fmax(sampled[kind].number(row), 0);
        }
    }
    Rows changed("quantities");
    for (std::size_t row = 0; row < quantities.rows() && !sums.empty(); ++row) {
        const std::vector<double>& own = sums[own_launch.integer(row)];
        const double total = std::accumulate(own.begin(), own.end(), 0.0);
        const bool has_own = std::ranges::any_of(stated, [&](const Column& column) { return column.has(row); });
        if (total > 0 && (!has_own || total >= many_samples)) {
            for (std::size_t kind = 0; kind < own.size(); ++kind) {
                changed.put(row, {std::string(sampled[kind].name())}, own[kind] / total);
            }
            continue;
        }
        for (const Column& column : stated) {
            changed.put(row, {std::string(column.name()), Type::real, std::string(column.unit())}, column.number(row));
        }
    }
    if (changed.size() != 0) {
        for (const std::vector<Column>* columns : {&stated, &sampled}) {
            for (const Column& column : *columns) {
                changed.column({std::string(column.name())}).resize(quantities.rows());
            }
        }
        context.set_columns(changed);
    }
}

/// An instruction as something to wait for.
struct Producer {
    std::string_view wait;     ///< the kind of stall that waiting for it is; empty if none
    std::int64_t sets = 0;     ///< a mask of scoreboards
    std::int64_t waits_on = 0; ///< likewise
};

std::string_view wait_for(std::string_view kind, std::string_view space, bool sets_scoreboard) {
    if (kind == "barrier" || kind == "fence") {
        return kind;
    }
    if (kind == "load" || kind == "atomic" || kind == "copy") {
        return kind != "copy" && (space == "shared" || space == "constant") ? "shared" : "memory";
    }
    return sets_scoreboard || kind == "special" || kind == "shuffle" || kind == "conversion" ? "shared" : "";
}

class DependencyFinder {
public:
    explicit DependencyFinder(const Bodies& bodies) : bodies_(&bodies) {}

    void add(const Body& body) {
        producers_.clear();
        for (const Site site : body.sites) {
            const bool never_ran = hits_ && (site.measured == no_row || hits_.number(site.measured) == 0);
            const std::int64_t sets = sets_.integer(site.code).value_or(0);
            producers_.push_back({never_ran ? "" : wait_for(kind_.text(site), space_.text(site), sets != 0), sets,
                                  waits_on_.integer(site.code).value_or(0)});
        }
        for (const std::string_view wait : {"memory", "shared", "barrier", "fence"}) {
            const Column stall = bodies_->instructions["stall_" + std::string(wait)];
            for (std::size_t at = 0; at < body.sites.size(); ++at) {
                if (const double weight = stall.number(body.sites[at].measured); weight > 0) {
                    add_wait(body, at, wait, weight);
                }
            }
        }
    }

    Rows& rows() { return rows_; }

private:
    /// The search wraps round, since a loop's load may follow its use in the next turn.
    void add_wait(const Body& body, std::size_t at, std::string_view wait, double weight) {
        constexpr std::size_t furthest = 2048;
        const bool uses_scoreboards = wait == "memory" || wait == "shared";
        if (!uses_scoreboards && producers_[at].wait == wait) {
            return;
        }
        const std::int64_t scoreboards = uses_scoreboards ? producers_[at].waits_on : 0;
        for (std::size_t back = 1; back < std::min(producers_.size(), furthest); ++back) {
            const std::size_t earlier = back <= at ? at - back : at + producers_.size() - back;
            if (producers_[earlier].wait == wait &&
                (scoreboards == 0 || (producers_[earlier].sets & scoreboards) != 0)) {
                rows_.add(body.launch, key_.integer(body.sites[at]), key_.integer(body.sites[earlier]), wait, weight,
                          scoreboards != 0 || !uses_scoreboards ? "derived" : "assumed");
                return;
            }
        }
    }

    const Bodies* bodies_;
    SiteColumn key_{*bodies_, bodies_->key};
    SiteColumn kind_{*bodies_, "kind"};
    SiteColumn space_{*bodies_, "space"};
    Column sets_ = bodies_->code["sets"];
    Column waits_on_ = bodies_->code["waits_on"];
    Column hits_ = bodies_->instructions["hits"];
    std::vector<Producer> producers_;
    Rows rows_{"dependencies",
               {{"launch", Type::int64},
                {"waiter", Type::int64, "id"},
                {"producer", Type::int64, "id"},
                {"kind", Type::text},
                {"weight"},
                {"basis", Type::text}}};
};

} // namespace

void complete_evidence(Context& context) {
    if (context.table("code").rows() + context.table("instructions").rows() == 0) {
        return;
    }
    add_missing_quantities(context);
    add_sampled_stalls(context);
    if (context.table("code").rows() == 0 || context.table("instructions").rows() == 0) {
        return;
    }
    const Bodies bodies(context, context.table("quantities"));
    DependencyFinder finder(bodies);
    for (const Body& body : bodies.all) {
        if (body.is_measured && body.code && body.dependencies.empty()) {
            finder.add(body);
        }
    }
    if (finder.rows().size() != 0) {
        context.append(finder.rows());
    }
}

} // namespace stallscope::diagnose
