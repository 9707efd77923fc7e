// Which plots to draw: those of --plot and --bookmarks, or else those of configs/gpgpusim/plots.yaml.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::gpgpusim {

/// `sum` is a heat map of a 2-D vector, summed over its second index.
enum class Style : std::uint8_t { by_kind, line, heatmap, sum, stacked, scatter };

struct PlotRequest {
    std::string name; ///< of the view
    std::string variable{};
    Style style = Style::by_kind;
    int derivatives = 0;
    std::string title{};
    std::string section = "Over time";
    std::string note{};
    std::string place{}; ///< in a bookmarks file
    bool chosen = true;  ///< by the user, who is told if it cannot be drawn
    bool headline = true;
};

/// From `VARIABLE[:STYLE][:dydx]...`.
PlotRequest parse_plot(std::string_view text);

std::vector<PlotRequest> plot_requests(Context& context);

} // namespace stallscope::gpgpusim
