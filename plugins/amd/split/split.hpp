// Turns a unified panel file into the contents of the files that are made from it.
#pragma once

#include "shorthand.hpp"

namespace stallscope::amd_split {

/// A heading in the descriptions file, and the table whose metrics stand under it.
struct Section {
    std::string title;
    std::int64_t table_id = 0;
};

class UnifiedFile {
public:
    /// Throws an `InputError` with file and line for what cannot be split.
    explicit UnifiedFile(const Node& root);

    struct Panel {
        Node source;
        std::string file_name;
        std::array<Yaml, architectures.size()> configs; ///< what each architecture has under "Panel Config"
    };
    const std::vector<Panel>& panels() const { return panels_; }

    /// The counter sets of an architecture, by its position, with each metric's name beside its id.
    Yaml sets(const Node& unified_sets, std::size_t architecture) const;
    /// With `whole_panels`, each section has every description of its table's panel.
    Yaml descriptions(const std::vector<Section>& sections, bool whole_panels) const;
    /// One for each metric table, under its own title.
    std::vector<Section> table_sections() const;

private:
    const std::string& metric_name(const Node& id, std::size_t architecture) const;

    std::vector<Panel> panels_;
};

} // namespace stallscope::amd_split
