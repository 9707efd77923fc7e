#include "devices.hpp"

#include <stallscope/input.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <map>

namespace stallscope::topdown {
namespace {

constexpr int unknown_capability = 0;

struct FigureName {
    std::string_view ours;
    std::string_view drgpu; ///< in lower case, as INI keys have none
};
constexpr std::array<FigureName, 11> figure_names{{{"l1_latency", "l1_latency_fix"},
                                                   {"utlb_latency", "utlb_latency_fix"},
                                                   {"l1_tlb_latency", "l1tlb_latency_fix"},
                                                   {"l2_latency", "l2_latency"},
                                                   {"dram_latency", "fb_latency"},
                                                   {"max_warps", "max_avtive_warps_per_sm"},
                                                   {"schedulers", "quadrants_per_sm"},
                                                   {"max_children", "max_number_of_showed_nodes"},
                                                   {"max_share", "max_percentage_of_showed_nodes"},
                                                   {"conflict_threshold", "conflict_high_threshold"},
                                                   {"many_warps", "low_activewarps_per_activecycle"}}};

/// `8.6`, `86` and `sm_86` are all 86.
int parse_capability(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    const double number = parse_number(text.substr(0, text.find_first_not_of("0123456789."))).value_or(0);
    return number < 1000 ? static_cast<int>(std::lround(number < 20 ? 10 * number : number)) : unknown_capability;
}

std::string capability_text(int capability) { return fmt::format("{}.{}", capability / 10, capability % 10); }

std::string_view stem(std::string_view path) { return base_name(path).substr(0, base_name(path).rfind('.')); }

bool is_ini(std::string_view path) { return to_lower(path).ends_with(".ini"); }
bool is_yaml(std::string_view path) { return path.ends_with(".yaml") || path.ends_with(".yml"); }

/// "RTX 3060" and "rtx-3060" are one name.
std::string plain_name(std::string_view name) {
    std::string plain = to_lower(name);
    std::erase_if(plain, [](char c) { return c == ' ' || c == '-' || c == '_'; });
    return plain;
}

void set_figure(Device& device, std::string_view name, double value, const std::string& place) {
    if (!std::isfinite(value) || value < 0) {
        throw InputError(place, "expected a number that is not negative");
    }
    device.figures[std::string(name)] = name == "max_share" && value > 1 ? value / 100 : value;
}

void add_capability(Device& device, std::string_view text, const std::string& place) {
    if (device.capabilities.emplace_back(parse_capability(text)) == unknown_capability) {
        throw InputError(place, "expected a compute capability, such as 8.6");
    }
}

Device read_yaml(const std::string& path, const Node& settings) {
    std::vector<std::string> known{"name", "aliases", "compute_capabilities"};
    const std::size_t first_figure = known.size();
    for (const FigureName& name : figure_names) {
        known.emplace_back(name.ours);
    }
    for (const Node setting : settings) {
        if (std::find(known.begin(), known.end(), setting.key()) == known.end()) {
            known.emplace_back(setting.key());
        }
    }
    const Node file = load_yaml(path);
    if (!file.is_map()) {
        throw InputError(path, "a device file is a map of figures, such as \"l2_latency: 200\"");
    }
    Device device{file["name"].string(stem(path)), file["aliases"].strings(), {}, {}};
    device.aliases.emplace(device.aliases.begin(), stem(path));
    for (const std::string& capability : file["compute_capabilities"].strings()) {
        add_capability(device, capability, file["compute_capabilities"].place());
    }
    for (const Node entry : file) {
        const auto position =
            static_cast<std::size_t>(std::find(known.begin(), known.end(), entry.key()) - known.begin());
        if (position == known.size()) {
            entry.fail("a device file has no such key" + suggestion(entry.key(), known));
        }
        if (position >= first_figure) {
            set_figure(device, entry.key(), entry.number(), entry.place());
        }
    }
    return device;
}

/// Python's dialect, which Boost.PropertyTree refuses: `:` may stand for `=`, and keys have no letter case.
Device read_ini(Context& context, const std::string& path) {
    Device device{std::string(stem(path)), {}, {}, {}};
    LineReader lines(context, path);
    for (std::string_view line; lines.next(line);) {
        const std::string plain = replace_all(line.substr(0, line.find_first_of("#;")), "\u00a0", " ");
        line = trim(plain);
        if (line.empty() || line.starts_with('[')) {
            continue;
        }
        const std::size_t separator = line.find_first_of("=:");
        if (separator == std::string_view::npos) {
            throw InputError(lines.place(), "expected \"key = value\"");
        }
        const std::string key = replace_all(to_lower(trim(line.substr(0, separator))), "max_active", "max_avtive");
        // No figure is large enough to need a thousands separator, so a comma is a decimal mark.
        std::string value = replace_all(trim(line.substr(separator + 1)), ",", ".");
        std::erase_if(value, [](char c) { return c == '"' || c == '\''; });
        if (key == "compute_capability") {
            add_capability(device, value, lines.place());
        }
        for (const FigureName& name : figure_names) {
            if (key == name.drgpu) {
                set_figure(device, name.ours, parse_number(value).value_or(absent_number), lines.place());
            }
        }
    }
    if (device.figures.empty() && device.capabilities.empty()) {
        throw InputError(path, "has none of the keys of a DrGPU device file, such as l2_latency");
    }
    return device;
}

/// The YAML files of `devices/` that name a compute capability; other vendors' files share the folder.
std::vector<Device> known_devices(const Context& context, const Node& settings) {
    std::vector<Device> devices;
    for (const std::string& path : context.configs("devices")) {
        if (is_yaml(path) && load_yaml(path)["compute_capabilities"]) {
            devices.push_back(read_yaml(path, settings));
        }
    }
    return devices;
}

bool has_capability(const Device& device, int capability) {
    return std::find(device.capabilities.begin(), device.capabilities.end(), capability) != device.capabilities.end();
}

/// The device with that capability or, for a chip newer than our files, with the nearest one before it.
const Device* nearest_device(const std::vector<Device>& devices, int capability) {
    const Device* nearest = nullptr;
    int best = unknown_capability;
    for (const Device& device : devices) {
        for (const int candidate : device.capabilities) {
            if (candidate > best && candidate <= capability) {
                best = candidate;
                nearest = &device;
            }
        }
    }
    return nearest;
}

/// The user's choice comes first, and the file for the chip fills in what that leaves open.
Device device_for(Context& context, int reported, const std::vector<Device>& known,
                  const std::optional<Device>& chosen) {
    const bool names_chip = chosen && !chosen->capabilities.empty();
    const int capability = names_chip ? chosen->capabilities.front() : reported;
    const Device* nearest = nearest_device(known, capability);
    Device device = chosen.value_or(Device{nearest != nullptr ? nearest->name : "", {}, {}, {}});
    if (nearest != nullptr) {
        device.figures.insert(nearest->figures.begin(), nearest->figures.end());
    }
    if (names_chip && reported != unknown_capability && !has_capability(*chosen, reported)) {
        context.warn("", fmt::format("the device \"{}\" has compute capability {}, but this report is from {}",
                                     chosen->name, capability_text(capability), capability_text(reported)));
    } else if (!chosen && nearest != nullptr && !has_capability(*nearest, reported)) {
        context.note("", fmt::format("no device file has compute capability {}, so the latencies are those of {}",
                                     capability_text(reported), nearest->name));
    }
    return device;
}

/// The compute capability of each row of `counters`.
std::vector<int> reported_capabilities(const Context& context) {
    const Table counters = context.table("counters");
    const Column major = counters["device__attribute_compute_capability_major"];
    const Column minor = counters["device__attribute_compute_capability_minor"];
    const Column arch = context.table("launches")["arch"];
    std::vector<int> capabilities(counters.rows());
    for (std::size_t row = 0; row < counters.rows(); ++row) {
        const double capability = (10 * major.number(row)) + minor.number(row);
        capabilities[row] =
            capability > 0 && capability < 1000 ? static_cast<int>(capability) : parse_capability(arch.text(row));
    }
    return capabilities;
}

} // namespace

std::optional<Device> chosen_device(Context& context) {
    if (!context.option("device")) {
        return std::nullopt;
    }
    const std::string wanted = context.option("device").string();
    const Node settings = context.config("topdown", "tree.yaml")["settings"];
    const bool names_file = is_ini(wanted) || is_yaml(wanted);
    std::error_code unreadable;
    // DrGPU finds `a100.ini` among its own files, so a bare name that is no file here is a device's.
    if (names_file && (base_name(wanted) != wanted || std::filesystem::exists(wanted, unreadable))) {
        return is_ini(wanted) ? read_ini(context, wanted) : read_yaml(wanted, settings);
    }
    const std::string name = plain_name(names_file ? stem(wanted) : base_name(wanted));
    for (const std::string& path : context.configs("devices")) {
        if (is_ini(path) && plain_name(stem(path)) == name) {
            return read_ini(context, path);
        }
    }
    std::vector<std::string> names;
    for (const Device& device : known_devices(context, settings)) {
        const auto is_wanted = [&](const std::string& alias) { return plain_name(alias) == name; };
        const bool numeric = name.starts_with("sm") || (!name.empty() && is_digit(name.front()));
        if (std::any_of(device.aliases.begin(), device.aliases.end(), is_wanted) ||
            (numeric && has_capability(device, parse_capability(name)))) {
            return device;
        }
        names.push_back(device.aliases.front());
    }
    throw InputError(fmt::format(R"(no device, and no .ini or .yaml file, is named "{}"{})", base_name(wanted),
                                 suggestion(name, names)));
}

LaunchDevices::LaunchDevices(Context& context, const Node& settings, const std::optional<Device>& chosen) {
    const std::vector<Device> known = known_devices(context, settings);
    std::map<int, std::size_t> positions;
    for (const int capability : reported_capabilities(context)) {
        const auto [found, added] = positions.try_emplace(capability, devices_.size());
        if (added) {
            Figures& figures = devices_.emplace_back(device_for(context, capability, known, chosen)).figures;
            figures.emplace("chosen", chosen ? 1 : 0);
            for (const Node setting : settings) {
                const Node option = context.option(setting.key());
                if (option) {
                    figures[std::string(setting.key())] = option.number();
                }
                figures.emplace(setting.key(), setting.number());
            }
        }
        device_of_row_.push_back(found->second);
    }
}

std::vector<double> LaunchDevices::figure(std::string_view name) const {
    std::vector<double> of_device;
    for (const Device& device : devices_) {
        const auto found = device.figures.find(name);
        of_device.push_back(found != device.figures.end() ? found->second : absent_number);
    }
    std::vector<double> of_row(device_of_row_.size());
    std::transform(device_of_row_.begin(), device_of_row_.end(), of_row.begin(),
                   [&](std::size_t device) { return of_device[device]; });
    return of_row;
}

} // namespace stallscope::topdown
