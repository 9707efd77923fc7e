#include "panels.hpp"

#include <stallscope/numbers.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>
#include <glob.h>

#include <cstdlib>

namespace stallscope::amd {
namespace {

constexpr std::string_view range_key = "placeholder_range";
constexpr double most_channels = 4096;

/// The paths below a folder that match a pattern, sorted.
std::vector<std::string> find_paths(std::string_view folder, std::string_view pattern) {
    std::string whole;
    for (const char letter : folder) {
        whole.append(contains("*?[]\\", std::string_view(&letter, 1)) ? "\\" : "") += letter;
    }
    whole.append("/").append(pattern);
    glob_t found{};
    const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
    if (glob(whole.c_str(), GLOB_BRACE, nullptr, &found) != 0) {
        return {};
    }
    return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

std::string installed_panels() {
    const char* variable = std::getenv("ROCM_PATH");
    const std::string root = variable != nullptr && *variable != '\0' ? variable : "/opt/rocm";
    const std::vector<std::string> found =
        find_paths(root, "libexec/{rocprofiler-compute/rocprof_compute_soc,omniperf/omniperf_soc}/analysis_configs");
    if (found.empty()) {
        throw InputError(fmt::format("--config-dir rocm: found no libexec/rocprofiler-compute/rocprof_compute_soc/"
                                     "analysis_configs in {}; set ROCM_PATH, or name that folder itself",
                                     root));
    }
    return found.front();
}

[[noreturn]] void refuse_architecture(const std::string& arch, const std::vector<std::string>& known) {
    throw InputError(
        fmt::format("there are no panels for the architecture \"{}\" (known: {})", arch, join(known, ", ")));
}

Heading heading_of(const Node& entry) {
    constexpr std::array<std::string_view, 6> texts{"Xfer", "Coherency", "Type", "Transaction", "Tips", "Description"};
    const std::string_view title = entry.text();
    const bool is_unit = title == "Unit" || title == "Units";
    return {std::string(title), is_unit || std::find(texts.begin(), texts.end(), title) != texts.end(), is_unit};
}

/// By its key. Some of AMD's files misspell a key, which its own tool, going by position, does not notice.
Node cell_of(const Node& metric, const Node& header, std::string_view key, std::size_t position) {
    const Node in_its_place = metric.at(position);
    const bool misspelt = !header[in_its_place.key()] && in_its_place.key() != "coll_level";
    return metric[key] || !misspelt ? metric[key] : in_its_place;
}

Metric metric_of(const Node& source, const Node& header, const PanelTable& table, const Node& descriptions) {
    if (!source.is_map()) {
        source.fail("expected a map of cells");
    }
    Metric metric{.id = {}, .name = std::string(source.key()), .level = source["coll_level"].string()};
    metric.level = metric.level == "pmc_perf" ? "" : metric.level;
    const Node description = descriptions[source.key()];
    metric.description = (description.is_map() ? description["plain"] : description).text();
    for (const Node entry : header) {
        if (entry.key() != "metric") {
            const Node cell = cell_of(source, header, entry.key(), metric.cells.size());
            const Heading& heading = table.headings[metric.cells.size()];
            metric.cells.push_back({cell.string(heading.is_text ? "" : "None"), cell});
            metric.unit = heading.is_unit ? cell.string() : metric.unit;
        }
    }
    return metric;
}

/// Makes a metric for each channel from a template.
void expand(PanelTable& table, const Metric& pattern, const Node& range, double channels) {
    const double count = range.text() == "$total_l2_chan" ? channels : range.number();
    if (count > most_channels) {
        range.fail(fmt::format("{} channels are more than the {} that a table may have", count, most_channels));
    }
    for (int channel = 0; channel < count; ++channel) {
        Metric& metric = table.metrics.emplace_back(pattern);
        const std::string number = std::to_string(channel);
        metric.name = replace_all(metric.name, range.key(), number);
        metric.repeats_template = channel != 0;
        for (Cell& cell : metric.cells) {
            cell.source = replace_all(cell.source, range.key(), number);
        }
    }
}

PanelTable table_of(const Node& source, const Node& panel, double channels) {
    const Node header = source.required("header");
    const Node range = source["metric"][range_key].at(0);
    PanelTable table{.id = source.required("id").integer(),
                     .title = source["title"].string(panel["title"].text()),
                     .panel_title = panel["title"].string(),
                     .name_heading = header["metric"].string("Metric"),
                     .is_box = source["cli_style"].text() == "simple_box",
                     .is_per_channel = static_cast<bool>(range)};
    for (const Node entry : header) {
        if (entry.key() != "metric") {
            table.headings.push_back(heading_of(entry));
        }
    }
    for (const Node entry : source["metric"]) {
        if (entry.key() != range_key) {
            Metric metric = metric_of(entry, header, table, panel["metrics_description"]);
            range ? expand(table, metric, range, channels) : table.metrics.push_back(std::move(metric));
        }
    }
    for (std::size_t position = 0; position < table.metrics.size(); ++position) {
        table.metrics[position].id = fmt::format("{}.{}", table.dotted_id(), position);
    }
    return table;
}

struct Panel {
    std::int64_t id = 0;
    std::vector<PanelTable> tables;
};

Panel panel_of(const std::string& path, double channels) {
    const Node source = load_yaml(path)["Panel Config"];
    Panel panel{source["id"].integer(), {}};
    for (const Node entry : source["data source"]) {
        if (const Node table = entry["metric_table"]) {
            panel.tables.push_back(table_of(table, source, channels));
        }
    }
    return panel;
}

bool has_word(std::string_view title, std::string_view word) {
    const std::string text = to_lower(title);
    const std::string lower = to_lower(word);
    const auto in_word = [&](std::size_t at) {
        return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
    };
    for (std::size_t at = text.find(lower); at != std::string::npos; at = text.find(lower, at + 1)) {
        if (!in_word(at - 1) && !in_word(at + lower.size())) {
            return true;
        }
    }
    return false;
}

} // namespace

std::vector<std::string> find_panel_files(const Context& context, const std::string& config_dir,
                                          const std::string& arch) {
    const bool is_plain_name =
        !arch.empty() && std::all_of(arch.begin(), arch.end(), [](unsigned char c) { return std::isalnum(c); });
    std::vector<std::string> known;
    if (config_dir.empty()) {
        if (auto files = is_plain_name ? context.configs("amd/panels/" + arch) : known; !files.empty()) {
            return files;
        }
        for (const Node architecture : context.config("amd", "architectures.yaml")) {
            known.emplace_back(architecture.key());
        }
        refuse_architecture(arch, known);
    }
    constexpr std::string_view yaml = "*.{yaml,yml}";
    const bool means_rocm = base_name(config_dir) == "rocm" && find_paths(config_dir, "{gfx*/,}*.yaml").empty();
    const std::string root = means_rocm ? installed_panels() : config_dir;
    if (auto files = is_plain_name ? find_paths(root + "/" + arch, yaml) : known; !files.empty()) {
        return files;
    }
    for (const std::string& folder : find_paths(root, "gfx*/")) {
        known.emplace_back(base_name(std::string_view(folder).substr(0, folder.size() - 1)));
    }
    if (!known.empty()) {
        refuse_architecture(arch, known);
    }
    if (auto files = find_paths(root, yaml); !files.empty()) {
        return files;
    }
    throw InputError(root, "--config-dir: found no panel file here, nor a folder " + arch + " with some");
}

std::vector<PanelTable> load_panels(Context& context, const std::vector<std::string>& files, double channels) {
    std::vector<Panel> panels(files.size());
    context.parallel_for(files.size(), [&](std::size_t at) { panels[at] = panel_of(files[at], channels); });
    std::stable_sort(panels.begin(), panels.end(), [](const Panel& a, const Panel& b) { return a.id < b.id; });
    std::vector<PanelTable> tables;
    for (Panel& panel : panels) {
        std::move(panel.tables.begin(), panel.tables.end(), std::back_inserter(tables));
    }
    if (tables.empty()) {
        context.warn(files.front(), "no panel file of this folder has a metric_table under \"Panel Config\"");
    }
    return tables;
}

bool is_in_blocks(const PanelTable& table, const Metric& metric, const std::vector<std::string>& blocks) {
    return std::any_of(blocks.begin(), blocks.end(), [&](const std::string& block) {
        if (is_digit(block.front())) {
            return metric.id == block || metric.id.starts_with(block + ".");
        }
        return has_word(table.panel_title, block) || has_word(table.title, block);
    });
}

} // namespace stallscope::amd
