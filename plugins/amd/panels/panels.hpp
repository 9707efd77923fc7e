// Panel files in AMD's format, read into tables of metrics.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::amd {

struct Heading {
    std::string title;
    bool is_text = false;
    bool is_unit = false;
};

struct Cell {
    std::string source; ///< an expression, or the text of a text column
    Node origin;
};

struct Metric {
    std::string id; ///< such as "17.2.3"
    std::string name;
    std::string unit{};
    std::string level{};
    std::string_view description{};
    std::vector<Cell> cells{};     ///< one for each heading
    bool repeats_template = false; ///< a channel after the first: its faults have been reported
};

struct PanelTable {
    std::int64_t id = 0;
    std::string title;
    std::string panel_title;
    std::string name_heading;
    /// Its one expression gives the five figures of a box plot.
    bool is_box = false;
    bool is_per_channel = false;
    std::vector<Heading> headings{};
    std::vector<Metric> metrics{};

    /// 1702 is shown as "17.2".
    std::string dotted_id() const { return std::to_string(id / 100).append(".").append(std::to_string(id % 100)); }
};

/// The panel files for an architecture: the built-in ones, or those of --config-dir.
std::vector<std::string> find_panel_files(const Context& context, const std::string& config_dir,
                                          const std::string& arch);

/// The metric tables of the files, in the order of their panels. `channels` is the value of $total_l2_chan.
std::vector<PanelTable> load_panels(Context& context, const std::vector<std::string>& files, double channels);

/// Whether one of the blocks (a panel, table or metric id, or a word of a title) holds the metric.
bool is_in_blocks(const PanelTable& table, const Metric& metric, const std::vector<std::string>& blocks);

} // namespace stallscope::amd
