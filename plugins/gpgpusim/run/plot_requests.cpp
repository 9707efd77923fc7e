#include "plot_requests.hpp"

#include "skipped_lines.hpp"

#include <stallscope/numbers.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope::gpgpusim {
namespace {

struct StyleName {
    Style style;
    std::string_view word;
    std::string_view in_bookmarks;
};

constexpr std::array<StyleName, 5> style_names{{{Style::line, "line", "Line"},
                                                {Style::heatmap, "heatmap", "Parallel Intensity Plot"},
                                                {Style::sum, "sum", "Parallel Intensity Plot (Sum)"},
                                                {Style::stacked, "stacked", "Stacked Bar Chart"},
                                                {Style::scatter, "scatter", "Scatter Plot"}}};

std::optional<Style> style_named(std::string_view name) {
    for (const StyleName& known : style_names) {
        if (equal_ignoring_case(name, known.word) || equal_ignoring_case(name, known.in_bookmarks)) {
            return known.style;
        }
    }
    return std::nullopt;
}

PlotRequest from_config(const Node& entry) {
    PlotRequest request = parse_plot(entry.required("plot").text());
    request.name = entry.key();
    request.title = entry["title"].string();
    return request;
}

struct Bookmark {
    std::string title;
    std::string description;
    std::vector<PlotRequest> plots;
};

/// Takes one `key = "value"` of a bookmark. Returns what is wrong with it, if anything.
std::string apply(Bookmark& bookmark, const std::string& key, std::string_view value, const std::string& place) {
    constexpr std::int64_t most_derivatives = 8;
    if (key == "title") {
        bookmark.title = value;
    } else if (key == "description") {
        bookmark.description = value;
    } else if (key == "datachoseny") {
        bookmark.plots.push_back({.name = "", .variable = std::string(value), .place = place});
    } else if (key != "graphchosen" && key != "dydx") {
        return key == "datachosenx" || key == "reasonforfile" ? "" : "bookmarks have no key \"" + key + "\"";
    } else if (bookmark.plots.empty()) {
        return "dataChosenY must come before it";
    } else if (key == "graphchosen") {
        bookmark.plots.back().style = style_named(value).value_or(Style::by_kind);
        return style_named(value) ? "" : "there is no plot called \"" + std::string(value) + "\"";
    } else {
        const std::int64_t count = parse_integer(value).value_or(-1);
        if (count < 0 || count > most_derivatives) {
            return "dydx must be a count from 0 to 8";
        }
        bookmark.plots.back().derivatives = static_cast<int>(count);
    }
    return {};
}

std::vector<Bookmark> read_bookmarks(Context& context, const std::string& path) {
    std::vector<Bookmark> bookmarks;
    LineReader lines(context, path);
    SkippedLines skipped(context, lines);
    for (std::string_view line; lines.next(line);) {
        const std::size_t sign = line.find('=');
        const std::string key = to_lower(trim(line.substr(0, sign)));
        std::string_view value = trim(line.substr(sign + 1));
        if (value.size() >= 2 && value.front() == '"' && value.back() == '"') {
            value = value.substr(1, value.size() - 2);
        }
        if (key == "start") {
            bookmarks.emplace_back();
        } else if (key.empty() || key.starts_with('#')) {
            continue;
        } else if (sign == std::string_view::npos || bookmarks.empty()) {
            skipped.add(R"(expected key = "value", after START = "TRUE")");
        } else if (const std::string fault = apply(bookmarks.back(), key, value, lines.place()); !fault.empty()) {
            skipped.add(fault);
        }
    }
    skipped.finish();
    if (bookmarks.empty()) {
        throw InputError(path, R"(no bookmarks: each begins with the line START = "TRUE")");
    }
    return bookmarks;
}

void add_bookmarks(std::vector<PlotRequest>& requests, const std::vector<Bookmark>& bookmarks) {
    TextMap<const Bookmark*> latest; // AerialVision appends when it saves a bookmark again
    for (const Bookmark& bookmark : bookmarks) {
        latest[bookmark.title] = &bookmark;
    }
    for (const Bookmark& bookmark : bookmarks) {
        for (std::size_t at = 0; latest[bookmark.title] == &bookmark && at < bookmark.plots.size(); ++at) {
            PlotRequest& request = requests.emplace_back(bookmark.plots[at]);
            request.name = bookmark.title + " " + std::to_string(at + 1);
            request.section = bookmark.title;
            request.note = at == 0 ? bookmark.description : "";
        }
    }
}

} // namespace

PlotRequest parse_plot(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ':');
    PlotRequest request{std::string(text), std::string(trim(parts[0]))};
    for (const std::string_view part : std::span(parts).subspan(1)) {
        if (equal_ignoring_case(part, "dydx") || equal_ignoring_case(part, "dy/dx")) {
            ++request.derivatives;
        } else if (const auto style = style_named(part)) {
            request.style = *style;
        } else {
            throw InputError("--plot " + std::string(text) + ": unknown \"" + std::string(part) + "\"" +
                             suggestion(part, {"line", "heatmap", "sum", "stacked", "scatter", "dydx"}));
        }
    }
    return request;
}

std::vector<PlotRequest> plot_requests(Context& context) {
    const Node usual = context.config("gpgpusim", "plots.yaml");
    std::vector<PlotRequest> requests;
    for (const std::string& text : context.option("plot").strings()) {
        const Node entry = usual[to_lower(text)];
        requests.push_back(entry ? from_config(entry) : parse_plot(text));
    }
    if (context.option("bookmarks")) {
        add_bookmarks(requests, read_bookmarks(context, context.option("bookmarks").string()));
    }
    if (requests.empty()) {
        for (const Node entry : usual) {
            PlotRequest& request = requests.emplace_back(from_config(entry));
            request.chosen = false;
            request.headline = entry["headline"].flag();
        }
    }
    return requests;
}

} // namespace stallscope::gpgpusim
