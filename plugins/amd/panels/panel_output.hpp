// Evaluated panels as the `metrics` table, and its views.
#pragma once

#include "panels.hpp"

namespace stallscope::amd {

/// One evaluated cell.
struct Figure {
    double value = absent_number;
    std::string missing{}; ///< the counter or variable that it lacks
};

/// A table's figures, metric by metric, in the order of `figure_titles`.
using Figures = std::vector<std::vector<Figure>>;

/// The dispatches that the panels were run over: all that are selected, or those of one kernel.
struct Evaluation {
    std::optional<std::string> kernel{};
    std::optional<std::int64_t> launch{};
    std::vector<std::size_t> rows{}; ///< empty for all, once each
    std::vector<Figures> tables{};
};

/// The titles of a table's expression columns.
std::vector<std::string> figure_titles(const PanelTable& table);

void write_metrics(Context& context, const std::vector<PanelTable>& tables, const std::vector<Evaluation>& evaluations);
void show_metrics(Context& context, const std::vector<PanelTable>& tables, const std::vector<std::string>& blocks);
/// Fills `panel_cells`: the tables as they are printed, text and all.
void write_cells(Context& context, const std::vector<PanelTable>& tables, const Evaluation& whole_run);
void list_metrics(Context& context, const std::vector<PanelTable>& tables);

} // namespace stallscope::amd
