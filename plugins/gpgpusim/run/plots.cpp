#include "plots.hpp"

#include <stallscope/suggest.hpp>

#include <set>

namespace stallscope::gpgpusim {
namespace {

/// One line, layer or row of a plot: the sum of some rows of the log.
struct Track {
    std::string label;
    std::vector<std::pair<const Variable*, const Row*>> parts;
    double weight = 0;

    void add(const Variable& variable, const Row& row) {
        parts.emplace_back(&variable, &row);
        weight += std::abs(row.sum());
    }
};

struct Plot {
    Definition definition;
    std::map<RowId, Track> tracks{};
};

Plot variable_plot(const Variable& variable, bool summed) {
    Plot plot{variable.definition};
    const std::vector<std::string>& legend = variable.definition.legend;
    for (const auto& [id, row] : variable.rows) {
        Track& track = plot.tracks[{id.first, summed ? 0 : id.second}];
        const auto position = static_cast<std::size_t>(id.first);
        if (position < legend.size()) {
            track.label = legend[position];
        } else {
            track.label = summed ? std::to_string(id.first) : variable.row_name(id);
        }
        track.add(variable, row);
    }
    if (summed) {
        plot.definition.row = split(plot.definition.row, '.').front();
    }
    return plot;
}

/// For CFLOGglobalPTX, CFLog00PTX and so on, and the same with CUDA. Nothing for another name, or without the PTX.
std::optional<Plot> cflog_plot(const Log& log, const Ptx* ptx, const std::string& name) {
    const std::string lower = to_lower(name);
    const bool by_cuda = lower.ends_with("cuda");
    const std::string key = replace_all(lower, by_cuda ? "cuda" : "ptx", "");
    Plot plot{{name, key, Kind::vector, Organisation::pairs, "builtin", "interval", "threads",
               by_cuda ? "CUDA line" : "PTX line"}};
    for (const Variable& core : log.cflogs) {
        if ((key != core.definition.key && key != "cflogglobal") || (by_cuda && ptx == nullptr)) {
            continue;
        }
        for (const auto& [id, row] : core.rows) {
            const Location at = by_cuda ? ptx->location_of(id.first) : Location{0, id.first};
            if (at.line != 0) {
                Track& track = plot.tracks[{at.file, at.line}];
                track.label =
                    (by_cuda ? std::string(base_name(*ptx->file_of(at))) + ":" : "") + std::to_string(at.line);
                track.add(core, row);
            }
        }
    }
    return plot.tracks.empty() ? std::nullopt : std::optional(std::move(plot));
}

Style usual_style(Kind kind) {
    switch (kind) {
    case Kind::scalar: return Style::line;
    case Kind::stackedbar: return Style::stacked;
    case Kind::sparse: return Style::scatter;
    default: return Style::heatmap;
    }
}

View view_of(const PlotRequest& request, const Definition& definition, Style style) {
    std::string name = definition.name;
    std::string figure = definition.meaning.empty() ? definition.name : definition.meaning;
    for (int count = 0; count < request.derivatives; ++count) {
        name = "dy/dx of " + name;
        figure += " per cycle";
    }
    const auto view = [&](std::string_view kind) {
        return View(kind, request.name, "plots", request.title.empty() ? name : request.title)
            .set("x", "cycle")
            .set("x_group", "cycle")
            .set("x_title", "cycle")
            .set("titles", Json::object().set("value", figure));
    };
    const std::string row = definition.row.empty() ? "row" : definition.row;
    if (style == Style::scatter) {
        return view("scatter").set("y", "position").set("series", "input").set("y_title", row);
    }
    if (style == Style::heatmap || style == Style::sum) {
        return view("heatmap").set("y", "row").set("value", "value").set("split", "input").set("y_title", row);
    }
    View chart = view(style == Style::line ? "lines" : "stacked").list("values", {"value"}).set("y_title", figure);
    if (style == Style::line) {
        chart.set("marks", Json::object().set("table", "segments").set("x", "start").set("label", "label"));
    }
    // Scalars of several logs lie over one another; rows need a chart for each log.
    return definition.kind == Kind::scalar ? chart.set("series", "input")
                                           : chart.set("series", "row").set("split", "input");
}

class Plotter {
public:
    Plotter(Context& context, const Log& log, const Definitions& definitions, const Ptx* ptx)
        : context_(context), log_(log), definitions_(definitions), ptx_(ptx) {
        const auto points = static_cast<std::size_t>(context.option("points").integer());
        samples_per_point_ = points == 0 ? 1 : (log.time.size() + points - 1) / points;
    }

    void draw(const PlotRequest& request) {
        if (!drawn_.insert(request.name).second) {
            return;
        }
        const Variable* variable = log_.find(request.variable);
        std::optional<Plot> plot = variable != nullptr ? variable_plot(*variable, request.style == Style::sum)
                                                       : cflog_plot(log_, ptx_, request.variable);
        if (!plot) {
            report_missing(request);
            return;
        }
        keep_heaviest(*plot, request);
        const Style style = request.style == Style::by_kind ? usual_style(plot->definition.kind) : request.style;
        const bool gaps = style == Style::scatter
                              ? plot->definition.kind != Kind::sparse
                              : style == Style::heatmap && plot->definition.organisation == Organisation::pairs;
        for (const auto& [id, track] : plot->tracks) {
            add_points(request.name, track.label, id.first, values_of(track, plot->definition, request), gaps);
        }
        View view = view_of(request, plot->definition, style);
        view.set("where", Json::object().set("plot", request.name)).set("section", request.section);
        view.set("order", request.chosen ? 4 : 60).set("headline", request.headline);
        context_.show(request.note.empty() ? view : view.set("note", request.note));
    }

    void finish() { context_.append(rows_); }

private:
    void report_missing(const PlotRequest& request) {
        if (!request.chosen) {
            return;
        }
        const bool cflog = to_lower(request.variable).starts_with("cflog");
        if (cflog || !request.place.empty() || find_definition(definitions_, request.variable) != nullptr) {
            const bool needs_ptx = cflog && ptx_ == nullptr && to_lower(request.variable).ends_with("cuda");
            context_.warn(request.place, request.variable + " is not plotted: " +
                                             (needs_ptx ? "give the PTX file with --ptx" : "the log does not have it"));
            return;
        }
        std::vector<std::string> names{"CFLOGglobalPTX", "CFLOGglobalCUDA"};
        for (const Variable& variable : log_.variables) {
            names.push_back(variable.definition.name);
        }
        throw InputError("--plot: the log has no variable \"" + request.variable + "\"" +
                         suggestion(request.variable, names));
    }

    void keep_heaviest(Plot& plot, const PlotRequest& request) {
        constexpr std::size_t most_tracks = 1024;
        if (plot.tracks.size() <= most_tracks) {
            return;
        }
        std::vector<std::pair<double, RowId>> ranked;
        ranked.reserve(plot.tracks.size());
        for (const auto& [id, track] : plot.tracks) {
            ranked.emplace_back(is_absent(track.weight) ? 0 : -track.weight, id);
        }
        std::sort(ranked.begin(), ranked.end());
        for (const auto& [weight, id] : std::span(ranked).subspan(most_tracks)) {
            plot.tracks.erase(id);
        }
        context_.note(request.place, "the plot of " + request.variable + " shows the 1024 largest of its " +
                                         std::to_string(ranked.size()) + " rows");
    }

    std::vector<double> values_of(const Track& track, const Definition& definition, const PlotRequest& request) const {
        const bool sparse = definition.kind == Kind::sparse;
        std::vector<double> values = track.parts.front().first->dense({}, log_.time.size());
        if (sparse) {
            values.assign(values.size(), absent_number);
        }
        for (const auto& [variable, row] : track.parts) {
            for (std::size_t at = 0; at < row->samples.size() && row->samples[at] < values.size(); ++at) {
                double& value = values[row->samples[at]];
                value = (is_absent(value) ? 0 : value) + row->values[at];
            }
        }
        if (definition.restarts()) {
            log_.time.stitch(values);
        }
        for (int count = 0; count < request.derivatives; ++count) {
            log_.time.differentiate(values);
        }
        return values;
    }

    /// Each point is the mean of its samples, at the cycle of the last.
    void add_points(const std::string& plot, const std::string& label, std::int64_t position,
                    const std::vector<double>& values, bool skip_zeros) {
        for (std::size_t first = 0; first < values.size(); first += samples_per_point_) {
            const std::size_t end = std::min(first + samples_per_point_, values.size());
            double sum = 0;
            double count = 0;
            for (const double value : std::span(values).subspan(first, end - first)) {
                sum += is_absent(value) ? 0 : value;
                count += is_absent(value) ? 0 : 1;
            }
            if (count > 0 && (sum != 0 || !skip_zeros)) {
                rows_.add(absent, plot, label, position, log_.time.cycles()[end - 1], sum / count);
            }
        }
    }

    Context& context_;
    const Log& log_;
    const Definitions& definitions_;
    const Ptx* ptx_;
    std::size_t samples_per_point_;
    std::set<std::string> drawn_;
    Rows rows_{"plots",
               {{"input", Type::text},
                {"plot", Type::text},
                {"row", Type::text},
                {"position", Type::int64, "id"},
                {"cycle"},
                {"value"}}};
};

bool is_all_zero(const Variable& variable) {
    return std::all_of(variable.rows.begin(), variable.rows.end(),
                       [](const auto& row) { return row.second.values.empty(); });
}

} // namespace

void add_plots(Context& context, const Log& log, const Definitions& definitions, const Ptx* ptx,
               const std::vector<PlotRequest>& requests) {
    if (log.time.size() == 0) {
        return;
    }
    Plotter plotter(context, log, definitions, ptx);
    for (const PlotRequest& request : requests) {
        if (!equal_ignoring_case(request.variable, "all")) {
            plotter.draw(request);
            continue;
        }
        for (const Variable& variable : log.variables) {
            if (!is_all_zero(variable)) {
                plotter.draw({variable.definition.name, variable.definition.name, request.style, request.derivatives});
            }
        }
    }
    plotter.finish();
}

} // namespace stallscope::gpgpusim
