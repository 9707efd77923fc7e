#include "pass.hpp"

#include <stallscope/error.hpp>
#include <stallscope/statistics.hpp>

#include <map>
#include <numeric>
#include <set>
#include <tuple>

namespace stallscope::amd {
namespace {

bool is_shape(std::string_view name) { return std::ranges::find(shape_names, name) != shape_names.end(); }

enum class Strictness : std::uint8_t { order, gpu, id };

std::vector<std::size_t> match_in_order(const std::vector<Dispatch>& wanted, const std::vector<Dispatch>& other,
                                        JoinKey key, Strictness strictness) {
    using Key = std::tuple<const void*, double, std::size_t, std::int64_t, std::int64_t>;
    const auto key_of = [&](const Dispatch& dispatch) {
        return Key(dispatch.kernel.data(), key == JoinKey::grid ? comparable(dispatch.grid.total()) : 0,
                   dispatch.machine.value_or(0), strictness >= Strictness::gpu ? dispatch.gpu.value_or(-1) : 0,
                   strictness >= Strictness::id ? dispatch.id.value_or(-1) : 0);
    };
    std::vector<std::size_t> matches(wanted.size(), unmatched);
    if (std::ranges::equal(wanted, other, {}, key_of, key_of)) {
        std::iota(matches.begin(), matches.end(), 0);
        return matches;
    }
    std::map<Key, std::vector<std::size_t>> latest_first;
    for (std::size_t row = other.size(); row-- > 0;) {
        latest_first[key_of(other[row])].push_back(row);
    }
    for (std::size_t row = 0; row < wanted.size(); ++row) {
        if (std::vector<std::size_t>& left = latest_first[key_of(wanted[row])]; !left.empty()) {
            matches[row] = left.back();
            left.pop_back();
        }
    }
    return matches;
}

void pad(Pass& pass) {
    for (std::size_t column = 1; column < pass.counters.column_count(); ++column) {
        pass.counters[column].resize(pass.dispatches.size());
    }
}

/// The counters that the rows from `first` to `last` have.
std::set<std::string> counted_in(Pass& pass, std::size_t first, std::size_t last) {
    std::set<std::string> names;
    for (const std::string& name : pass.counter_names()) {
        const auto cells = std::span(pass.counter(name)).subspan(first, last - first);
        if (!std::ranges::all_of(cells, is_absent<double>)) {
            names.insert(name);
        }
    }
    return names;
}

void append_rows(Pass& to, Pass& from, std::size_t first, std::size_t last, const std::set<std::string>& counted) {
    for (const std::string& name : from.column_names()) {
        if (is_shape(name) || counted.contains(name)) {
            const auto added = std::span(from.counter(name)).subspan(first, last - first);
            std::vector<double>& cells = to.counter(name);
            cells.resize(to.dispatches.size(), absent_number);
            cells.insert(cells.end(), added.begin(), added.end());
        }
    }
    const auto added = std::span(from.dispatches).subspan(first, last - first);
    to.dispatches.insert(to.dispatches.end(), added.begin(), added.end());
    pad(to);
}

/// Each dispatch's row in each pass.
using Matches = std::vector<std::vector<std::size_t>>;

void set_time(Dispatch& dispatch, const std::vector<Weighted>& durations, const Join& how) {
    if (!durations.empty()) {
        const auto add = [](double sum, const Weighted& one) { return sum + one.value; };
        dispatch.duration = how.takes_median ? weighted_median(durations)
                                             : std::accumulate(durations.begin(), durations.end(), 0.0, add) /
                                                   static_cast<double>(durations.size());
    }
}

/// The dispatches of the first pass, then those that only later ones have.
Matches match_passes(const std::vector<Pass>& passes, const Join& how, std::vector<Dispatch>& all) {
    Matches matches;
    all = passes.front().dispatches;
    for (const Pass& pass : passes) {
        std::vector<std::size_t>& rows = matches.emplace_back(match_dispatches(all, pass.dispatches, how.key));
        const std::set<std::size_t> taken =
            how.keeps_all ? std::set(rows.begin(), rows.end()) : std::set<std::size_t>();
        for (std::size_t row = 0; how.keeps_all && row < pass.dispatches.size(); ++row) {
            if (!taken.contains(row)) {
                all.push_back(pass.dispatches[row]);
                rows.push_back(row);
            }
        }
    }
    for (std::vector<std::size_t>& rows : matches) {
        rows.resize(all.size(), unmatched);
    }
    return matches;
}

/// Fills the gaps of some rows of one column, each from the nearest of those rows that has a value.
void fill_from_nearest(std::vector<double>& cells, const std::vector<std::size_t>& rows,
                       std::vector<Dispatch>& dispatches) {
    std::vector<std::size_t> known;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        if (!std::isnan(cells[rows[at]])) {
            known.push_back(at);
        }
    }
    for (std::size_t at = 0, near = 0; !known.empty() && at < rows.size(); ++at) {
        near += near + 1 < known.size() && known[near] + known[near + 1] < 2 * at ? 1 : 0;
        if (known[near] != at) {
            cells[rows[at]] = cells[rows[known[near]]];
            ++dispatches[rows[at]].filled_in;
        }
    }
}

} // namespace

std::vector<double>& Pass::counter(std::string_view name) {
    if (name.empty() || name == "launch") {
        throw InputError("\"" + std::string(name) + "\" cannot be a counter's name");
    }
    const bool is_size = name == "LDS_Per_Workgroup" || name == "Scratch_Per_Workitem";
    return counters.column({std::string(name), Type::real, is_size ? "byte" : "", "measured"}).cells<double>();
}

std::vector<std::string> Pass::column_names() {
    std::vector<std::string> names;
    for (std::size_t column = 1; column < counters.column_count(); ++column) {
        names.push_back(counters[column].field().name);
    }
    return names;
}

std::vector<std::string> Pass::counter_names() {
    std::vector<std::string> names = column_names();
    std::erase_if(names, is_shape);
    return names;
}

std::vector<std::size_t> match_dispatches(const std::vector<Dispatch>& wanted, const std::vector<Dispatch>& other,
                                          JoinKey key) {
    // Ids and GPUs may differ between runs, so they count only if all of the shorter run then have a partner.
    std::vector<std::size_t> matches;
    for (const Strictness strictness : {Strictness::id, Strictness::gpu, Strictness::order}) {
        matches = match_in_order(wanted, other, key, strictness);
        const auto lone = static_cast<std::size_t>(std::ranges::count(matches, unmatched));
        if (wanted.size() - lone == std::min(wanted.size(), other.size())) {
            break;
        }
    }
    return matches;
}

std::vector<Pass> group_by_counters(std::vector<Pass> parts) {
    std::vector<Pass> passes;
    std::map<std::set<std::string>, std::size_t> positions;
    for (Pass& part : parts) {
        const std::size_t rows = part.dispatches.size();
        for (std::size_t first = 0, last = 0; first < rows; first = last) {
            while (last < rows && part.dispatches[last].process == part.dispatches[first].process) {
                ++last;
            }
            const std::set<std::string> counted = counted_in(part, first, last);
            const auto [position, is_new] = positions.try_emplace(counted, passes.size());
            if (is_new && last - first == rows) {
                passes.push_back(std::move(part));
                break;
            }
            passes.resize(positions.size());
            append_rows(passes[position->second], part, first, last, counted);
        }
    }
    return passes;
}

Pass join_passes(std::vector<Pass> passes, const Join& how) {
    if (passes.size() <= 1) {
        return passes.empty() ? Pass() : std::move(passes.front());
    }
    std::vector<Dispatch> all;
    const Matches matches = match_passes(passes, how, all);
    std::vector<double> widths;
    std::ranges::transform(passes, std::back_inserter(widths), [](Pass& pass) {
        return std::max<double>(1, static_cast<double>(pass.counter_names().size()));
    });
    Pass joined;
    std::vector<std::size_t> kept;
    for (std::size_t row = 0; row < all.size(); ++row) {
        if (!how.keeps_all && std::ranges::any_of(matches, [&](const auto& rows) { return rows[row] == unmatched; })) {
            continue;
        }
        std::vector<Weighted> durations;
        for (std::size_t pass = 0; pass < passes.size(); ++pass) {
            if (const std::size_t own = matches[pass][row];
                own != unmatched && passes[pass].dispatches[own].duration > 0) {
                durations.push_back({passes[pass].dispatches[own].duration, widths[pass]});
            }
        }
        kept.push_back(row);
        set_time(joined.dispatches.emplace_back(all[row]), durations, how);
    }
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
        for (const std::string& name : passes[pass].column_names()) {
            const std::vector<double> own = std::move(passes[pass].counter(name));
            std::vector<double>& cells = joined.counter(name);
            cells.resize(kept.size(), absent_number);
            for (std::size_t at = 0; at < kept.size(); ++at) {
                const std::size_t row = matches[pass][kept[at]];
                cells[at] = std::isnan(cells[at]) && row != unmatched ? own[row] : cells[at];
            }
        }
    }
    return joined;
}

void fill_in(Pass& pass, JoinKey key) {
    using Key = std::tuple<const void*, std::string_view, std::int64_t, double, double, double>;
    const Column lds = pass.counters.view()["LDS_Per_Workgroup"];
    std::map<Key, std::vector<std::size_t>> groups;
    for (std::size_t row = 0; row < pass.dispatches.size(); ++row) {
        const Dispatch& one = pass.dispatches[row];
        groups[{one.kernel.data(), one.process, one.gpu.value_or(-1), comparable(one.grid.total()),
                comparable(one.block.total()), comparable(lds.number(row))}]
            .push_back(row);
        if (key == JoinKey::kernel) { // sorts after the kernel's shapes
            groups[{one.kernel.data(), one.process, one.gpu.value_or(-1), INFINITY, INFINITY, INFINITY}].push_back(row);
        }
    }
    for (const std::string& name : pass.counter_names()) {
        std::vector<double>& cells = pass.counter(name);
        for (const auto& [group, rows] : groups) {
            fill_from_nearest(cells, rows, pass.dispatches);
        }
    }
}

void number_gpus(std::vector<Dispatch>& dispatches) {
    std::map<std::optional<std::int64_t>, std::int64_t> ranks;
    for (const Dispatch& dispatch : dispatches) {
        ranks.try_emplace(dispatch.gpu);
    }
    std::int64_t next = 0;
    for (auto& [label, rank] : ranks) {
        rank = next++;
    }
    for (Dispatch& dispatch : dispatches) {
        dispatch.gpu = ranks[dispatch.gpu];
    }
}

} // namespace stallscope::amd
