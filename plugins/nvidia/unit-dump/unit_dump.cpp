// The reader `unit-dump`: a folder with two JSON files for each hardware unit. See docs/stall-tree.md.
#include "unit.hpp"

#include <stallscope/folder.hpp>
#include <stallscope/plugin.hpp>

#include <fmt/core.h>

#include <filesystem>

namespace stallscope::unit_dump {
namespace {

namespace fs = std::filesystem;

struct UnitFiles {
    std::string totals;
    std::string instances;

    bool paired() const { return !totals.empty() && !instances.empty(); }
};

struct Listing {
    std::map<std::string, UnitFiles> units;
    std::vector<std::string> others;
};

/// A pair that was unpacked to plain `.json` reads the same.
Listing list_folder(const fs::path& folder) {
    constexpr std::string_view instances_ending = "_instances";
    Listing listing;
    for (const std::string& path : folder_entries(folder).files) {
        std::string name = to_lower(base_name(path));
        if (!name.ends_with(".json.gz") && !name.ends_with(".json")) {
            listing.others.push_back(path);
            continue;
        }
        name.resize(name.rfind(".json"));
        if (name.ends_with(instances_ending)) {
            listing.units[name.substr(0, name.size() - instances_ending.size())].instances = path;
        } else {
            listing.units[name].totals = path;
        }
    }
    std::erase_if(listing.units, [&](const auto& unit) {
        const std::string lone = unit.second.paired() ? "" : unit.second.totals + unit.second.instances;
        const bool stray = to_lower(lone).ends_with(".json");
        if (stray) {
            listing.others.push_back(lone);
        }
        return stray;
    });
    return listing;
}

/// A damaged file costs only itself. One without a partner may be no part of the dump, so it fails no run.
std::optional<Unit> read_unit(Context& context, const std::string& name, const UnitFiles& files) {
    if (!files.paired()) {
        context.warn(files.totals + files.instances,
                     fmt::format("lacks its partner {}{}.json.gz", name, files.totals.empty() ? "" : "_instances"));
    }
    Unit unit;
    unit.name = name;
    const auto read = [&](const std::string& path, auto read_part) {
        try {
            if (!path.empty()) {
                read_part(context, path, unit);
            }
            return !path.empty();
        } catch (const Error& damage) {
            const std::string& place = damage.place().empty() ? path : damage.place();
            files.paired() ? context.error(place, damage.what()) : context.warn(place, damage.what());
            return false;
        }
    };
    const bool has_totals = read(files.totals, read_totals);
    const bool has_instances = read(files.instances, read_instances);
    return has_totals || has_instances ? std::optional(std::move(unit)) : std::nullopt;
}

/// A name that several units use stays with the first; where the others differ, they get `unit.name`.
void append_counters(Context& context, const std::vector<Unit>& units) {
    Rows row("counters", {{"launch", Type::int64}});
    row.add(0);
    Counters taken{{"launch", absent_number}};
    const auto put = [&](const Unit& unit, const std::string& name, double value, const char* measure) {
        const auto [first, added] = taken.emplace(name, value);
        if (added || first->second != value) {
            row.put(0, {added ? name : unit.name + "." + name, Type::real, measure, "measured"}, value);
        }
    };
    for (const Unit& unit : units) {
        if (!std::isnan(unit.sol_percent)) {
            put(unit, unit.name + "_sol", unit.sol_percent, "%");
        }
        for (const auto& [name, value] : unit.counters) {
            put(unit, name, value, "");
        }
    }
    // The instances' mean stands for a counter of which no unit has a total.
    for (const Unit& unit : units) {
        for (const auto& [name, spread] : unit.spreads) {
            if (taken.emplace(name, spread.mean()).second) {
                row.put(0, {name, Type::real, "", "derived"}, spread.mean());
            }
        }
    }
    context.append(row);
}

void append_launch(Context& context, const std::string& folder) {
    Rows launch("launches", {{"launch", Type::int64},
                             {"kernel", Type::text},
                             {"device", Type::text},
                             {"arch", Type::text},
                             {"duration_ns", Type::real, "ns"},
                             {"cycles", Type::real, "cycles", "measured"}});
    const fs::path inside = (fs::absolute(folder) / "").lexically_normal();
    launch.add(0, inside.parent_path().filename().string(), absent, absent, absent,
               context.table("counters")["elapsedClocks"].number(0));
    context.append(launch);
}

void append_units(Context& context, const std::vector<Unit>& units) {
    Rows busy("units", {{"launch", Type::int64},
                        {"unit", Type::text},
                        {"instances", Type::int64},
                        {"sol", Type::real, "share", "measured"}});
    Rows spreads("unit_spread", {{"launch", Type::int64},
                                 {"unit", Type::text},
                                 {"counter", Type::text},
                                 {"instances", Type::int64},
                                 {"min", Type::real, "", "measured"},
                                 {"max", Type::real, "", "measured"},
                                 {"mean", Type::real, "", "derived"},
                                 {"spread", Type::real, "share", "derived"},
                                 {"min_instance", Type::text},
                                 {"max_instance", Type::text}});
    for (const Unit& unit : units) {
        busy.add(0, unit.name, unit.instances, unit.sol_percent / 100);
        for (const auto& [name, spread] : unit.spreads) {
            spreads.add(0, unit.name, name, spread.instances, spread.min, spread.max, spread.mean(),
                        spread.relative_range(), spread.min_instance, spread.max_instance);
        }
    }
    context.append(busy);
    context.append(spreads);
}

void show_views(Context& context) {
    context.show(View("bars", "units", "units", "Speed of light of each unit")
                     .per_launch()
                     .headline()
                     .set("order", 30)
                     .set("label", "unit")
                     .list("values", {"sol"})
                     .set("titles", Json::object().set("sol", "share of peak"))
                     .set("sort", "-sol")
                     .set("max", 1));
    context.show(
        View("table", "unit-spread", "unit_spread", "Spread across instances")
            .per_launch()
            .headline()
            .set("order", 31)
            .list("columns", {"unit", "counter", "spread", "mean", "min", "min_instance", "max", "max_instance"})
            .set("sort", "-spread")
            .set("limit", 5));
}

class UnitDump : public Reader {
public:
    static Spec spec() {
        return {.name = "unit-dump",
                .help = "Reads a folder of NVIDIA unit dumps: <unit>.json.gz with <unit>_instances.json.gz",
                .makes = {"launches", "counters", "units", "unit_spread"},
                .pipeline = "nvidia"};
    }

    static Match recognise(const Probe& probe) {
        if (!probe.is_folder) {
            return Match::unknown;
        }
        Match match = Match::unknown;
        for (const auto& [name, files] : list_folder(probe.path).units) {
            if (!files.instances.empty()) {
                return files.paired() ? Match::certain : Match::likely;
            }
            match = name == "sm" ? Match::plausible : match;
        }
        return match;
    }

    void read(Context& context, const std::string& path) override {
        const Listing listing = list_folder(path);
        if (listing.units.empty()) {
            throw InputError(path, "expected a folder with <unit>.json.gz and <unit>_instances.json.gz files");
        }
        for (const std::string& other : listing.others) {
            context.warn(other, "skipped: it is no .json.gz file");
        }
        std::vector<Unit> units;
        for (const auto& [name, files] : listing.units) {
            if (std::optional<Unit> unit = read_unit(context, name, files)) {
                units.push_back(std::move(*unit));
            }
        }
        if (units.empty()) {
            throw InputError(path, "no unit could be read");
        }
        // The stall tree is about the multiprocessors, so their counters keep their names.
        std::stable_partition(units.begin(), units.end(), [](const Unit& unit) { return unit.name == "sm"; });
        append_counters(context, units);
        append_launch(context, path);
        append_units(context, units);
        show_views(context);
    }
};

} // namespace
} // namespace stallscope::unit_dump

STALLSCOPE_PLUGINS(stallscope::unit_dump::UnitDump)
