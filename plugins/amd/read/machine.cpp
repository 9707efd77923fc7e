#include "machine.hpp"

#include "counter_csv.hpp"

#include <stallscope/suggest.hpp>

#include <fmt/core.h>

namespace stallscope::amd {
namespace {

struct Figure {
    std::string_view name;
    std::string_view omniperf_name;
    std::string_view agent_name;
};

/// The numbers that expressions use.
constexpr std::array<Figure, 17> figures{{{"cu_per_gpu", "numCU", "cu_count"},
                                          {"se_per_gpu", "numSE", "num_shader_banks"},
                                          {"simd_per_cu", "numSIMD", "simd_per_cu"},
                                          {"sqc_per_gpu", "numSQC", ""},
                                          {"pipes_per_gpu", "numPipes", ""},
                                          {"wave_size", "waveSize", "wave_front_size"},
                                          {"max_waves_per_cu", "maxWavesPerCU", "max_waves_per_cu"},
                                          {"max_sclk", "sclk", "max_engine_clk_fcompute"},
                                          {"max_mclk", "mclk", ""},
                                          {"cur_sclk", "", ""},
                                          {"cur_mclk", "", ""},
                                          {"total_l2_chan", "L2Banks", ""},
                                          {"lds_banks_per_cu", "LDSBanks", ""},
                                          {"num_xcd", "", "num_xcc"},
                                          {"num_hbm_channels", "", ""},
                                          {"gpu_l1", "L1", ""},
                                          {"gpu_l2", "L2", ""}}};

constexpr std::array<Figure, 2> labels{{{"gpu_arch", "gpu_soc", "name"}, {"gpu_model", "name", "product_name"}}};

template <class Figures> const Figure* find_figure(const Figures& among, std::string_view name) {
    const auto found = std::find_if(among.begin(), among.end(), [&](const Figure& figure) {
        return equal_ignoring_case(name, figure.name) ||
               (!name.empty() && equal_ignoring_case(name, figure.omniperf_name));
    });
    return found == among.end() ? nullptr : &*found;
}

/// No formula needs these.
bool only_describes(std::string_view figure) { return figure.starts_with("cur_") || figure.starts_with("gpu_"); }

std::string number_text(double number) {
    std::string text;
    if (!std::isnan(number)) {
        append_number(text, number);
    }
    return text;
}

CsvRow first_row(Context& context, CsvReader& csv) {
    constexpr std::size_t most_columns = 1000;
    if (csv.header().size() > most_columns) {
        throw InputError(csv.place(csv.header()), fmt::format("expected at most {} columns", most_columns));
    }
    for (CsvRow row; csv.next(row);) {
        if (is_whole_row(context, csv, row)) {
            return row;
        }
    }
    throw InputError(csv.place(csv.header()), "found no whole row below the header");
}

} // namespace

bool is_sysinfo_header(const CsvRow& header) { return header.has("gpu_arch") || header.has("gpu_soc"); }

bool is_agent_header(const CsvRow& header) { return header.has("Node_Id") && header.has("Agent_Type"); }

std::vector<Agent> read_agents(CsvReader& csv) {
    std::vector<Agent> agents;
    for (CsvRow row; csv.next(row);) {
        if (equal_ignoring_case(row[csv.find("Agent_Type")], "GPU")) {
            Agent& agent = agents.emplace_back();
            agent.label = csv.integer(row, csv.find("Node_Id"));
            for (std::size_t column = 0; column < csv.header().size(); ++column) {
                const auto number = parse_number(row[column], csv.decimal());
                agent.fields[to_lower(csv.header()[column])] = number ? number_text(*number) : std::string(row[column]);
            }
        }
    }
    return agents;
}

void Machine::read_sysinfo(Context& context, const std::string& path) {
    CsvReader csv(context, path, is_sysinfo_header, "gpu_arch, or Omniperf's gpu_soc");
    const CsvRow row = first_row(context, csv);
    for (std::size_t column = 0; column < csv.header().size(); ++column) {
        const std::string_view name = csv.header()[column];
        if (const Figure* figure = find_figure(figures, name)) {
            set(figure->name,
                only_describes(figure->name) ? std::string(row[column]) : number_text(csv.number(row, column)));
        } else if (const Figure* label = find_figure(labels, name)) {
            set(label->name, row[column]);
        } else if (!name.empty()) {
            set(to_lower(name), row[column]);
        }
    }
    place_ = path;
    from_sysinfo_ = true;
}

void Machine::read_peaks(Context& context, const std::string& path) {
    CsvReader csv(context, path, [](const CsvRow& header) { return header.has("HBMBw"); }, "HBMBw");
    const CsvRow row = first_row(context, csv);
    for (std::size_t column = 0; column < csv.header().size(); ++column) {
        const std::string name(csv.header()[column]);
        if (!name.empty() && name != "device" && !name.ends_with("Low") && !name.ends_with("High")) {
            set(name + "_empirical_peak", number_text(csv.number(row, column)));
        }
    }
}

void Machine::describe(const Agent& agent, const std::string& place) {
    const auto copy = [&](const Figure& figure) {
        if (const auto found = agent.fields.find(figure.agent_name);
            found != agent.fields.end() && !found->first.empty()) {
            set(figure.name, found->second);
        }
    };
    std::for_each(labels.begin(), labels.end(), copy);
    std::for_each(figures.begin(), figures.end(), copy);
    place_ = place;
}

Machine::Entry& Machine::entry(std::string_view name) {
    const auto found =
        std::find_if(entries_.begin(), entries_.end(), [&](const Entry& one) { return one.name == name; });
    return found != entries_.end() ? *found : entries_.emplace_back(Entry{std::string(name), "", "measured"});
}

void Machine::set(std::string_view name, std::string_view value, std::string_view basis) {
    // An architecture may come with its features, as in gfx942:sramecc+:xnack-.
    entry(name) = {std::string(name),
                   name == "gpu_arch" ? to_lower(value.substr(0, value.find(':'))) : std::string(value),
                   std::string(basis)};
}

bool Machine::has(std::string_view name) const {
    return std::any_of(entries_.begin(), entries_.end(), [&](const Entry& one) { return one.name == name; });
}

std::string_view Machine::text(std::string_view name) const {
    const auto found =
        std::find_if(entries_.begin(), entries_.end(), [&](const Entry& one) { return one.name == name; });
    return found != entries_.end() ? std::string_view(found->value) : std::string_view();
}

double Machine::number(std::string_view name) const { return parse_number(text(name)).value_or(absent_number); }

std::vector<std::pair<std::string, std::string>> Machine::corrections(const Context& context) {
    std::vector<std::pair<std::string, std::string>> pairs;
    const std::string all = join(context.option("specs_correction").strings(), ",");
    for (const std::string_view item : split(all, ',')) {
        const std::size_t mark = item.find_first_of(":=");
        const std::string_view name = trim(item.substr(0, mark));
        const std::string_view value = mark == std::string_view::npos ? "" : trim(item.substr(mark + 1));
        if (const Figure* label = find_figure(labels, name); label != nullptr && !value.empty()) {
            pairs.emplace_back(label->name, value);
        } else if (const Figure* figure = find_figure(figures, name)) {
            const double number = parse_number(value).value_or(-1);
            if (number < 0 || std::isinf(number)) {
                throw InputError(fmt::format("--specs-correction: expected {}:NUMBER, not \"{}\"", name, item));
            }
            pairs.emplace_back(figure->name, number_text(number));
        } else if (!trim(item).empty()) {
            std::vector<std::string> known{"gpu_arch", "gpu_model"};
            std::for_each(figures.begin(), figures.end(), [&](const Figure& one) { known.emplace_back(one.name); });
            throw InputError(
                fmt::format("--specs-correction: no figure named \"{}\"{}", name, suggestion(name, known)));
        }
    }
    return pairs;
}

void Machine::supply(std::string_view name, double value) {
    if (!has(name) && !std::isnan(value)) {
        set(name, number_text(value), "assumed");
    }
}

void Machine::supply_missing(const Node& architecture) {
    for (const Node figure : architecture["defaults"]) {
        supply(figure.key(), figure.number());
    }
    if (from_sysinfo_) {
        supply("num_xcd", 1);
    }
    const double engines = number("se_per_gpu");
    supply("sqc_per_gpu", std::ceil(number("cu_per_gpu") / engines / 2) * engines);
    supply("total_l2_chan", number("num_xcd") * architecture["l2_channels_per_die"].number());
    const std::string partition = to_lower(text("memory_partition"));
    const double divided = partition == "nps4" ? 32 : 16;
    const double partitioned = partition == "nps4" || partition == "nps8" ? divided : 128;
    supply("num_hbm_channels", partition.starts_with("nps") ? partitioned : number("total_l2_chan"));
}

void Machine::check_dies(Context& context, const Node& architecture) {
    const double engines_per_die = architecture["engines_per_die"].number();
    const double dies = std::ceil(number("se_per_gpu") / engines_per_die);
    if (!(number("num_xcd") < dies)) {
        return;
    }
    std::string correction = "num_xcd:" + (entry("num_xcd").likely = number_text(dies));
    if (const double channels = dies * architecture["l2_channels_per_die"].number();
        number("total_l2_chan") < channels) {
        correction += ",total_l2_chan:" + (entry("total_l2_chan").likely = number_text(channels));
    }
    context.warn(
        place_,
        fmt::format(
            "num_xcd is {}, but {} shader engines make {} dies, so the panels' utilisations are "
            "too low, and their L2 shares of peak too high. The diagnosis takes {}; to correct the panels too, add "
            "--specs-correction {}",
            text("num_xcd"), text("se_per_gpu"), dies, dies, correction));
}

void Machine::check_clocks(Context& context, const Node& architecture) {
    std::vector<std::string> faults;
    std::vector<std::string> usual;
    for (const Node clock : architecture["usual_clocks"]) {
        if (!(number(clock.key()) > 0)) {
            Entry& suspect = entry(clock.key());
            suspect.likely = clock.string();
            faults.push_back(suspect.name + " is " + (suspect.value.empty() ? "missing" : suspect.value));
            usual.push_back(suspect.name + ":" + suspect.likely);
        }
    }
    if (!faults.empty()) {
        const std::string message = fmt::format(
            "{}, so the panels lack some peaks. The diagnosis takes the usual MHz of {}; to give the panels "
            "these, or your chip's own, add --specs-correction {}",
            join(faults, " and "), text("gpu_arch"), join(usual, ","));
        from_sysinfo_ ? context.warn(place_, message) : context.note(place_, message);
    }
}

/// A figure that the input lacks gets an empty entry, which tells it from a variable that a panel made up.
void Machine::check_complete(Context& context) {
    std::vector<std::string> lacking;
    for (const Figure& figure : figures) {
        const std::string_view name = figure.name;
        if (only_describes(name) || !text(name).empty()) {
            continue;
        }
        const bool follows_from_others =
            !has(name) && (name == "sqc_per_gpu" || name == "total_l2_chan" || name == "num_hbm_channels");
        if (entry(name).likely.empty() && !follows_from_others) {
            lacking.emplace_back(name);
        }
    }
    if (!lacking.empty()) {
        context.note(place_,
                     fmt::format("the input does not give the GPU's {}, so some panel cells and causes are left "
                                 "out. Add --specs-correction {}:N",
                                 join(lacking, ", "), join(lacking, ":N,")));
    }
}

void Machine::publish(Context& context) {
    for (const auto& [name, value] : corrections(context)) {
        set(name, value, "assumed");
    }
    if (from_sysinfo_ && text("gpu_arch").empty()) {
        throw InputError(place_, "gpu_arch is empty; name it with --specs-correction gpu_arch:NAME");
    }
    const Node architecture = context.config("amd", "architectures.yaml")[text("gpu_arch")];
    supply_missing(architecture);
    const bool has_counters = from_sysinfo_ || context.table("counters").columns().size() > shape_names.size() + 1;
    if (has_counters) {
        check_dies(context, architecture);
        check_clocks(context, architecture);
    }
    if (has_counters && !text("gpu_arch").empty()) {
        check_complete(context);
    }
    Rows rows("system", {{"name", Type::text},
                         {"value", Type::text},
                         {"basis", Type::text},
                         {"likely", Type::text},
                         {"input", Type::text}});
    const auto present = [](const std::string& cell) { return cell.empty() ? std::nullopt : std::optional(cell); };
    for (const Entry& one : entries_) {
        rows.add(one.name, present(one.value), one.basis, present(one.likely));
    }
    context.append(rows);
}

} // namespace stallscope::amd
