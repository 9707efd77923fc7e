#include "machine.hpp"

#include "counter_csv.hpp"

#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <cstring>

namespace stallscope::amd {
namespace {

struct Figure {
    std::string_view name;
    std::string_view other_name; ///< in Omniperf 1.x, or in later releases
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
                                          {"num_hbm_channels", "num_memory_channels", ""},
                                          {"gpu_l1", "L1", ""},
                                          {"gpu_l2", "L2", ""}}};

constexpr std::array<Figure, 3> labels{
    {{"gpu_arch", "gpu_soc", "name"}, {"gpu_model", "name", "product_name"}, {"gpu_chip_id", "chip_id", "device_id"}}};

template <class Figures> const Figure* find_figure(const Figures& among, std::string_view name) {
    const auto found = std::find_if(among.begin(), among.end(), [&](const Figure& figure) {
        return equal_ignoring_case(name, figure.name) ||
               (!name.empty() && equal_ignoring_case(name, figure.other_name));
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

void Machine::read_sysinfo(Context& context, const std::string& path) {
    CsvReader csv(context, path, is_sysinfo_header, "gpu_arch, or Omniperf's gpu_soc");
    const CsvRow row = first_row(context, csv);
    for (std::size_t column = 0; column < csv.header().size(); ++column) {
        const std::string_view name = csv.header()[column];
        if (const Figure* figure = find_figure(figures, name)) {
            const bool is_text = only_describes(figure->name) || row[column] == "None";
            set(figure->name, is_text ? replace_all(row[column], "None", "") : number_text(csv.number(row, column)));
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

bool Machine::is_like(const Machine& other) const {
    const auto same = [&](const Figure& figure) {
        return figure.name.starts_with("cur_") || text(figure.name) == other.text(figure.name);
    };
    return std::ranges::all_of(labels, same) && std::ranges::all_of(figures, same);
}

void Machine::observe_registers(double vgprs, double agprs) {
    has_agprs_ = has_agprs_ || agprs > 0;
    has_odd_vgprs_ = has_odd_vgprs_ || std::fmod(vgprs, 8) > 0;
}

/// A memory partition has its share of the chip's channels. Before MI300, L2 has one channel for each.
double Machine::memory_channels(const Node& architecture) const {
    const std::string partition = to_lower(text("memory_partition"));
    const double parts = partition.starts_with("nps") ? parse_number(partition.substr(3)).value_or(1) : 1;
    return architecture["hbm_channels"].number(number("total_l2_chan")) / std::max(parts, 1.0);
}

Node Machine::chip(const Node& architecture) const {
    for (const Node known : architecture["chips"]) {
        const std::vector<std::string> ids = known["ids"].strings();
        if (contains(to_lower(text("gpu_model")), to_lower(known.key())) ||
            std::ranges::find(ids, text("gpu_chip_id")) != ids.end()) {
            return known;
        }
    }
    return {};
}

void Machine::supply_architecture(const Node& architectures) {
    const bool is_named = !text("gpu_arch").empty();
    for (const Node architecture : architectures) {
        if (!is_named && chip(architecture)) { // the last of those that share their chips
            set("gpu_arch", architecture.key(), "assumed");
        }
    }
}

void Machine::supply_missing(const Node& architecture) {
    const Node known = chip(architecture);
    for (const Node figure : known["defaults"]) {
        supply(figure.key(), figure.number());
    }
    if (known) {
        supply("simd_per_cu", 4);
        supply("wave_size", 64);
        supply("max_waves_per_cu", 32);
    }
    for (const Node figure : architecture["defaults"]) {
        supply(figure.key(), figure.number());
    }
    const double engines = number("se_per_gpu");
    supply("num_xcd", std::ceil(engines / architecture["engines_per_die"].number()));
    if (from_sysinfo_ || (architecture && !architecture["engines_per_die"])) {
        supply("num_xcd", 1);
    }
    supply("sqc_per_gpu", std::ceil(number("cu_per_gpu") / engines / 2) * engines);
    supply("total_l2_chan", number("num_xcd") * architecture["l2_channels_per_die"].number());
    supply("num_hbm_channels", memory_channels(architecture));
}

/// ROCm 6.4 gave the MI325X one die. Several releases took L2's channels for HBM's, or did not halve them for NPS2.
void Machine::correct_counts(Context& context, const Node& architecture) {
    std::vector<std::string> corrected;
    const auto correct = [&](std::string_view name, double value) {
        if (Entry& wrong = entry(name); wrong.basis == "measured") {
            wrong.likely = number_text(value);
            corrected.push_back(
                fmt::format("{} from {} to {}", name, wrong.value.empty() ? "nothing" : wrong.value, value));
        }
    };
    const double dies = std::ceil(number("se_per_gpu") / architecture["engines_per_die"].number());
    if (dies > 0 && !(number("num_xcd") >= dies)) {
        correct("num_xcd", dies);
    }
    if (const double channels = dies * architecture["l2_channels_per_die"].number();
        channels > 0 && !(number("total_l2_chan") >= channels)) {
        correct("total_l2_chan", channels);
    }
    const double recorded = number("num_hbm_channels");
    const double channels = memory_channels(architecture);
    const bool is_guess = recorded == number("total_l2_chan") || recorded == architecture["hbm_channels"].number();
    if (channels > 0 && recorded != channels && (is_guess || !(recorded > 0))) {
        correct("num_hbm_channels", channels);
    }
    if (!corrected.empty()) {
        context.note(place_, fmt::format("corrected {}, which the profiler got wrong for this GPU. Only panels from "
                                         "--config-dir repeat its figures",
                                         join(corrected, ", ")));
    }
}

/// Until May 2026, rocprofv3 gave half of gfx950's vector registers, and no accumulators. The right sum is a multiple
/// of 8.
void Machine::correct_registers(Context& context) {
    const bool is_old =
        !text("rocm_version").empty() && strverscmp(std::string(text("rocm_version")).c_str(), "7.2") < 0;
    const bool is_halved = !has_agprs_ && (has_odd_vgprs_ || is_old);
    if (is_halved) {
        context.note(place_, "this ROCm release records half of gfx950's vector registers, so they count twice");
    }
    if (is_halved || has_agprs_) {
        supply("vgpr_scale", is_halved ? 2 : 1);
    }
}

void Machine::assume_clocks(Context& context, const Node& architecture) {
    std::vector<std::string> usual;
    const Node known = chip(architecture);
    for (const Node clock : architecture["usual_clocks"]) {
        if (!(number(clock.key()) > 0)) {
            Entry& lacking = entry(clock.key());
            lacking.likely = known[clock.key()].string(clock.text());
            usual.push_back(lacking.name + ":" + lacking.likely);
        }
    }
    if (!usual.empty()) {
        context.note(place_, fmt::format("a clock was not recorded, so peaks assume the usual MHz of {} ({}). "
                                         "--specs-correction takes others",
                                         known ? known.key() : text("gpu_arch"), join(usual, ",")));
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

void Machine::publish(Context& context, bool has_counters, std::optional<std::size_t> position) {
    for (const auto& [name, value] : corrections(context)) {
        set(name, value, "assumed");
    }
    const Node architectures = context.config("amd", "architectures.yaml");
    supply_architecture(architectures);
    if (from_sysinfo_ && text("gpu_arch").empty()) {
        throw InputError(place_, "gpu_arch is empty; name it with --specs-correction gpu_arch:NAME");
    }
    const Node architecture = architectures[text("gpu_arch")];
    supply_missing(architecture);
    if (architecture["vgprs_may_be_halved"].flag()) {
        correct_registers(context);
    }
    if (has_counters && architecture) {
        correct_counts(context, architecture);
        assume_clocks(context, architecture);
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
    if (position) {
        rows.column({"machine", Type::int64, "id"})
            .cells<std::int64_t>()
            .assign(entries_.size(), static_cast<std::int64_t>(*position));
    }
    context.append(rows);
}

} // namespace stallscope::amd
