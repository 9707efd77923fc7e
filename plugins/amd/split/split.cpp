#include "split.hpp"

#include <stallscope/numbers.hpp>

#include <fmt/core.h>

#include <set>

namespace stallscope::amd_split {
namespace {

Node required_list(const Node& map, std::string_view key) {
    const Node list = map.required(key);
    if (!list.is_list()) {
        list.fail("expected a list");
    }
    return list;
}

std::string file_name_of(const Node& panel) {
    std::string title = to_lower(panel.required("title").text());
    std::replace_if(title.begin(), title.end(), [](char c) { return contains("()-/_", {&c, 1}); }, ' ');
    return fmt::format("{:04}_{}.yaml", panel.required("id").integer(), join(words(title), "_"));
}

Yaml table_for(const Node& table, std::string_view architecture) {
    const Node metrics = table.required("metric");
    if (metrics[architecture].key().empty()) {
        metrics.fail(fmt::format("no entry for {0}; write \"{0}: {{}}\" if it has no metrics", architecture));
    }
    Yaml copy;
    for (const Node member : table) {
        copy.set(member.key(), Yaml::of(member.key() == "metric" ? metrics[architecture] : member));
    }
    return copy;
}

Yaml config_for(const Node& root, const Node& panel, std::string_view architecture) {
    Yaml descriptions;
    for (const Node description : panel["metrics_description"]) {
        descriptions.set(description.key(), Yaml::of(description.required("plain")));
    }
    Yaml sources = Yaml::list();
    for (const Node source : required_list(panel, "data source")) {
        if (const Node table = source["metric_table"]) {
            sources.children.push_back(
                Yaml::wrap("metric_table", table["layout"] ? spell_out(root, table, architecture, descriptions)
                                                           : table_for(table, architecture)));
        } else {
            sources.children.push_back(Yaml::of(source));
        }
    }
    Yaml config;
    config.set("id", Yaml::of(panel["id"]));
    config.set("title", Yaml::of(panel["title"]));
    config.set("metrics_description", std::move(descriptions));
    config.set("data source", std::move(sources));
    return config;
}

/// The metrics of the table at that position in `data source`, from 0; null if there is no such metric table.
const Yaml* metrics_at(const Yaml& config, std::size_t position) {
    const std::vector<Yaml>& sources = config.find("data source")->children;
    const Yaml* const table = position < sources.size() ? sources[position].find("metric_table") : nullptr;
    return table == nullptr ? nullptr : table->find("metric");
}

Yaml description_entry(const Node& text, const Node& unit) {
    Yaml entry = Yaml::wrap("rst", Yaml::of(text));
    entry.set("unit", Yaml::of(unit));
    return entry;
}

/// The descriptions of the metrics that the table has on any architecture, sorted by name.
Yaml describe_table(const UnifiedFile::Panel& panel, std::size_t position) {
    std::set<std::string> names;
    for (const Yaml& config : panel.configs) {
        for (const Yaml& metric : metrics_at(config, position)->children) {
            names.insert(metric.key);
        }
    }
    const Node own = panel.source["data source"].at(position)["metric_table"]["metric"];
    Yaml entries;
    for (const std::string& name : names) {
        if (const Node description = panel.source["metrics_description"][name]) {
            entries.set(name, description_entry(description["rst"], description["unit"]));
        } else if (own[name]["about"]) {
            entries.set(name, description_entry(own[name]["about"], own[name]["unit"]));
        }
    }
    return entries;
}

Yaml describe_panel(const Node& panel) {
    Yaml entries;
    for (const Node description : panel["metrics_description"]) {
        entries.set(description.key(), description_entry(description["rst"], description["unit"]));
    }
    return entries;
}

} // namespace

UnifiedFile::UnifiedFile(const Node& root) {
    std::set<std::int64_t> ids;
    for (const Node source : required_list(root, "panels")) {
        const Node id = source.required("id");
        if (id.integer() < 0 || !ids.insert(id.integer()).second) {
            id.fail("each panel needs an id of its own, from 0");
        }
        Panel& panel = panels_.emplace_back(Panel{source, file_name_of(source), {}});
        for (std::size_t position = 0; position < architectures.size(); ++position) {
            panel.configs[position] = config_for(root, source, architectures[position]);
        }
    }
}

// Here the middle number of an id is the table's position in its panel, from 1, and not part of the table's id.
const std::string& UnifiedFile::metric_name(const Node& id, std::size_t architecture) const {
    std::vector<std::int64_t> parts;
    for (const std::string_view part : split(id.text(), '.')) {
        parts.push_back(parse_integer(part).value_or(-1));
    }
    for (const Panel& panel : panels_) {
        if (parts.size() == 3 && panel.source["id"].integer() / 100 == parts[0] && parts[1] > 0) {
            const Yaml* const metrics = metrics_at(panel.configs[architecture], static_cast<std::size_t>(parts[1] - 1));
            if (const auto index = static_cast<std::size_t>(parts[2]);
                metrics != nullptr && index < metrics->children.size()) {
                return metrics->children[index].key;
            }
        }
    }
    id.fail(fmt::format("{} has no metric with the id \"{}\"", architectures[architecture], id.text()));
}

Yaml UnifiedFile::sets(const Node& unified_sets, std::size_t architecture) const {
    Yaml all = Yaml::list();
    for (const Node source : required_list(unified_sets, "sets")) {
        Yaml& set = all.children.emplace_back();
        for (const std::string_view key : {"title", "set_option", "description"}) {
            set.set(key, Yaml::of(source.required(key)));
        }
        Yaml metrics = Yaml::list();
        for (const Node id : source.required("metric")[architectures[architecture]]) {
            metrics.children.push_back(Yaml::wrap(id.text(), Yaml::of(metric_name(id, architecture))));
        }
        set.set("metric", std::move(metrics));
    }
    return Yaml::wrap("sets", std::move(all));
}

Yaml UnifiedFile::descriptions(const std::vector<Section>& sections, bool whole_panels) const {
    Yaml all;
    for (const Section& section : sections) {
        for (const Panel& panel : panels_) {
            const Node sources = panel.source["data source"];
            for (std::size_t position = 0; position < sources.size(); ++position) {
                const Node id = sources.at(position)["metric_table"]["id"];
                if (id && id.integer() == section.table_id && all.find(section.title) == nullptr) {
                    all.set(section.title,
                            whole_panels ? describe_panel(panel.source) : describe_table(panel, position));
                }
            }
        }
    }
    return all;
}

std::vector<Section> UnifiedFile::table_sections() const {
    std::vector<Section> sections;
    std::set<std::string> titles;
    for (const Panel& panel : panels_) {
        for (const Node source : panel.source["data source"]) {
            if (const Node table = source["metric_table"]) {
                const std::int64_t id = table.required("id").integer();
                const std::string title = table["title"].string(panel.source["title"].text());
                sections.push_back({titles.insert(title).second ? title : fmt::format("{} ({})", title, id), id});
            }
        }
    }
    return sections;
}

} // namespace stallscope::amd_split
