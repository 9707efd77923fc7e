// What a metric's name says, and which metric a display name stands for.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::ncu {

inline constexpr std::string_view device_name_metric = "device__attribute_display_name";
inline constexpr std::string_view major_metric = "device__attribute_compute_capability_major";
inline constexpr std::string_view minor_metric = "device__attribute_compute_capability_minor";
inline constexpr std::string_view opcodes_metric = "sass__inst_executed_per_opcode";

/// The base unit, for reports, which store none. Empty for a plain count or ratio.
std::string_view unit_of_metric(std::string_view name);

/// Undoes a change of letter case, as in "GPU__TIME_DURATION.SUM". Some prefixes and names do have capitals.
std::string in_own_case(std::string_view metric);

/// Maps the labels of the details page, the source page and the GUI by configs/nvidia/display-names.yaml.
class DisplayNames {
public:
    explicit DisplayNames(Context& context) : context_(&context) {}

    /// `unit` is the base unit and `table` the title above the row, where there is one. A metric's own name, and a
    /// label that the file does not know, come back as they are. Empty for a label that stands for no one metric.
    std::string metric(std::string_view label, std::string_view unit = {}, std::string_view table = {});

private:
    void load();
    std::optional<std::string> by_pattern(std::string_view label, std::string_view table) const;

    Context* context_;
    Node config_;
    TextMap<Node> labels_; ///< in lower case
};

} // namespace stallscope::ncu
