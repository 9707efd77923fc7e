// A node is a card, which also holds the node's figures, source lines and advice:
//
//     | Long scoreboard      45.56% |
//     | ==========------------      |
//     | waiting for global memory   |
//     | add.cu:19            99.12% |
#include "graphs.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::image {
namespace {

constexpr std::string_view ink = "#1f2933";
constexpr std::string_view muted = "#616e7c";
constexpr std::string_view hot = "#c2410c";
constexpr std::string_view cool = "#3b6ea5";
constexpr std::string_view faint = "#b8c2cc";
constexpr std::string_view font = "DejaVu Sans,Verdana,sans-serif";
constexpr std::string_view code_font = "DejaVu Sans Mono,monospace";
constexpr std::size_t card_characters = 36;
constexpr std::size_t longest_text = 400;
constexpr std::size_t most_rows = 600; // more would be unreadable, and take Graphviz minutes

/// Graphviz gives backslashes a meaning even inside HTML labels.
std::string escaped(std::string_view text) { return replace_all(xml_escaped(text), "\\", "\\\\"); }

std::string paragraph(std::string_view text, std::size_t width) {
    std::string html;
    for (const std::string& line : wrapped(shortened(printable(text), longest_text), width)) {
        html += escaped(line) + R"(<BR ALIGN="LEFT"/>)";
    }
    return html;
}

/// Graphviz refuses an element with nothing in it.
std::string styled(const std::string& html, double size, std::string_view color, std::string_view face = font) {
    const std::string other_face = face == font ? "" : fmt::format(R"( FACE="{}")", face);
    return html.empty() ? ""
                        : fmt::format(R"(<FONT POINT-SIZE="{}" COLOR="{}"{}>{}</FONT>)", size, color, other_face, html);
}

std::string bold(const std::string& html) { return html.empty() ? "" : "<B>" + html + "</B>"; }

std::string pair_row(const std::string& left, const std::string& right) {
    return fmt::format("    <TR><TD ALIGN=\"LEFT\">{}</TD><TD ALIGN=\"RIGHT\">{}</TD></TR>\n", left, right);
}

std::string wide_row(const std::string& html, std::string_view attributes = {}) {
    return html.empty() ? ""
                        : fmt::format("    <TR><TD COLSPAN=\"2\" ALIGN=\"LEFT\"{}>{}</TD></TR>\n", attributes, html);
}

std::string bar_row(double share, std::string_view color) {
    constexpr long width = 200;
    const long filled = std::clamp(std::lround(std::clamp(share, 0.0, 1.0) * width), 1L, width - 1);
    const auto part = [](long size, std::string_view fill) {
        return fmt::format(R"(<TD WIDTH="{}" HEIGHT="5" BGCOLOR="{}"></TD>)", size, fill);
    };
    return wide_row(fmt::format(R"(<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR>{}{}</TR></TABLE>)",
                                part(filled, color), part(width - filled, "#e4e7eb")));
}

std::string card(const std::string& id, const std::string& rows, std::string_view outline) {
    return fmt::format(
        "  {} [color=\"{}\", label=<<TABLE BORDER=\"0\" CELLSPACING=\"0\" CELLPADDING=\"2\">\n{}  </TABLE>>];\n", id,
        outline, rows);
}

/// The name where it needs no escaping, so that the DOT file is easy to edit.
std::string node_id(std::string_view name, std::size_t number) {
    const bool plain =
        !name.empty() && name.size() < longest_text &&
        std::all_of(
            name.begin(), name.end(),
            [](char c) {
                return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z') || contains("_. ", {&c, 1});
            });
    return plain ? fmt::format("\"{}\"", name) : fmt::format("\"#{}\"", number);
}

std::string document(const Scene& scene, std::vector<std::string> notes, std::string_view layout,
                     const std::string& body) {
    constexpr std::size_t heading_characters = 130;
    notes.insert(notes.begin(), scene.view["note"].string());
    std::string heading = wide_row(styled(bold(paragraph(scene.title, heading_characters)), 16, ink)) +
                          wide_row(styled(paragraph(scene.subtitle, heading_characters), 11, muted));
    for (const std::string& note : notes) {
        heading += wide_row(styled(paragraph(note, heading_characters), 9, muted));
    }
    return fmt::format(R"(digraph stallscope {{
  graph [rankdir=LR, {1}, pad=0.2, bgcolor=white, fontname="{0}", labelloc=t, labeljust=l,
    label=<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="1">
{2}    <TR><TD HEIGHT="6"></TD></TR></TABLE>>];
  node [shape=box, style="rounded,filled", fillcolor=white, margin="0.08,0.06", fontname="{0}", fontsize=10];
  edge [fontname="{0}", fontsize=9];
{3}}}
)",
                       font, layout, heading, body);
}

RowList limited_rows(const Scene& scene, std::vector<std::string>& notes) {
    RowList rows = scene.rows;
    const auto limit = std::min(most_rows, static_cast<std::size_t>(scene.view["limit"].integer(most_rows)));
    if (rows.size() > limit) {
        notes.push_back(fmt::format("The first {} of {} rows.", limit, rows.size()));
        rows.resize(limit);
    }
    return rows;
}

class TreeGraph {
public:
    explicit TreeGraph(const Scene& scene) : scene_(scene), rows_(limited_rows(scene, notes_)) {
        const Column parent = scene.table["parent"];
        TextMap<std::size_t> named;
        for (const std::size_t row : rows_) {
            const auto found = parent.has(row) ? named.find(parent.string(row)) : named.end();
            (found != named.end() ? children_[found->second] : roots_).push_back(row);
            const bool first_of_name = named.emplace(node_.string(row), row).second;
            ids_[row] = node_id(first_of_name ? node_.string(row) : "", row);
        }
        if (std::any_of(rows_.begin(), rows_.end(), [&](std::size_t row) { return is_assumed(row); })) {
            notes_.emplace_back("\u2248 marks figures that rest on a device file, not on counters alone.");
        }
    }

    std::string source() {
        for (const std::size_t root : roots_) {
            add_card(root, true);
        }
        return document(scene_, notes_, "ordering=out, nodesep=0.14, ranksep=0.45", body_);
    }

private:
    bool is_assumed(std::size_t row) const { return value_.has(row) && basis_.text(row) == "assumed"; }
    bool is_card(std::size_t row) { return !role_.has(row) || !children_[row].empty(); }
    double share(std::size_t row) const { return unit_.text(row) == "share" ? value_.number(row) : absent_number; }
    std::string label(std::size_t row) const { return (label_.has(row) ? label_ : node_).string(row); }

    std::string value(std::size_t row) const {
        if (!value_.has(row)) {
            return "";
        }
        return (is_assumed(row) ? "  \u2248" : "  ") + escaped(format_value(value_.number(row), unit_.text(row)));
    }

    std::string inner_rows(std::size_t row) const {
        if (role_.text(row) == "advice") {
            return "    <TR><TD COLSPAN=\"2\" HEIGHT=\"3\" CELLPADDING=\"0\"></TD></TR>\n" +
                   wide_row(styled(paragraph(label(row), card_characters + 2), 9, "#14532d"),
                            R"( BGCOLOR="#e8f5ec" CELLPADDING="4")");
        }
        const bool is_line = role_.text(row) == "line";
        const std::string detail = is_line ? shortened(detail_.text(row), card_characters + 4) : detail_.string(row);
        return pair_row(styled(paragraph(label(row), card_characters), 10, is_line ? cool : ink),
                        styled(value(row), 10, ink)) +
               wide_row(styled(paragraph(detail, card_characters + 4), 8, muted, is_line ? code_font : font));
    }

    /// The child with the largest share; where none compete, the first.
    std::size_t hottest(const RowList& cards) const {
        if (std::isnan(share(cards.front()))) {
            return cards.front();
        }
        return *std::max_element(cards.begin(), cards.end(), [&](auto a, auto b) { return share(a) < share(b); });
    }

    void add_card(std::size_t row, bool on_hot_path) {
        const std::string_view accent = on_hot_path ? hot : cool;
        std::string rows = pair_row(styled(bold(paragraph(label(row), card_characters - 10)), 12, ink),
                                    styled(bold(value(row)), 12, accent));
        if (!std::isnan(share(row))) {
            rows += bar_row(share(row), accent);
        }
        rows += wide_row(styled(paragraph(detail_.text(row), card_characters + 4), 9, muted));
        RowList cards;
        for (const std::size_t child : children_[row]) {
            if (is_card(child)) {
                cards.push_back(child);
            } else {
                rows += inner_rows(child);
            }
        }
        body_ += card(ids_[row], rows, on_hot_path ? hot : faint);
        for (const std::size_t child : cards) {
            const bool hot_edge = on_hot_path && child == hottest(cards) && value_.has(child);
            add_card(child, hot_edge);
            const double weight = std::isnan(share(child)) ? 0.3 : std::clamp(share(child), 0.0, 1.0);
            body_ +=
                fmt::format("  {} -> {} [tailport=e, headport=w, arrowhead=none, color=\"{}\", penwidth={:.1f}];\n",
                            ids_[row], ids_[child], hot_edge ? hot : faint, 1 + (4 * weight));
        }
    }

    const Scene& scene_;
    Column node_ = scene_.table["node"];
    Column label_ = scene_.table["label"];
    Column value_ = scene_.table["value"];
    Column unit_ = scene_.table["unit"];
    Column basis_ = scene_.table["basis"];
    Column detail_ = scene_.table["detail"];
    Column role_ = scene_.table["role"];
    std::vector<std::string> notes_;
    RowList rows_;
    RowList roots_;
    std::unordered_map<std::size_t, RowList> children_;
    std::unordered_map<std::size_t, std::string> ids_;
    std::string body_;
};

std::string_view busy_color(double share) {
    constexpr std::array<std::string_view, 5> colors{"#3b6ea5", "#5a9a8b", "#c9a227", "#dd7a1f", "#c2260c"};
    return std::isnan(share) ? "#8a97a5" : colors[static_cast<std::size_t>(std::clamp(share * 5, 0.0, 4.0))];
}

std::string flow_source(const Scene& scene) {
    const Column from = scene.required("from");
    const Column to = scene.column("to");
    const Column label = scene.column("label");
    const Column value = scene.column("value");
    const Column busy = scene.column("busy");
    const Column unit = scene.column("unit");
    std::vector<std::string> notes;
    std::vector<std::pair<std::string, std::string>> boxes; // name and rows
    const auto box = [&](const std::string& name) {
        auto found = std::find_if(boxes.begin(), boxes.end(), [&](const auto& other) { return other.first == name; });
        if (found == boxes.end()) {
            found = boxes.emplace(
                found, name, wide_row(styled(bold(paragraph(name.empty() ? "?" : name, card_characters)), 12, ink)));
        }
        return static_cast<std::size_t>(found - boxes.begin());
    };
    std::string arrows;
    for (const std::size_t row : limited_rows(scene, notes)) {
        const std::string text = paragraph(label.string(row), card_characters);
        std::string figure =
            value.has(row) ? escaped(format_value(value.number(row), unit ? unit.text(row) : value.unit())) : "";
        const std::string_view color = busy.has(row) ? busy_color(busy.number(row)) : ink;
        const std::size_t tail = box(from.string(row));
        if (!to.has(row)) {
            boxes[tail].second += pair_row(styled(text, 10, muted), styled("  " + figure, 10, color));
            continue;
        }
        if (busy.has(row)) {
            figure += fmt::format(" ({:.0f}% busy)", 100 * busy.number(row));
        }
        const std::size_t head = box(to.string(row));
        const double weight = busy.has(row) ? std::clamp(busy.number(row), 0.0, 1.0) : 0;
        arrows += fmt::format("  {} -> {} [color=\"{}\", penwidth={:.1f}, arrowsize=0.7, label=<{}{} >];\n",
                              node_id(boxes[tail].first, tail), node_id(boxes[head].first, head),
                              busy_color(busy.number(row)), 1.2 + (3 * weight), styled(text, 9, muted),
                              styled(figure, 9, ink));
    }
    std::string body;
    for (std::size_t number = 0; number < boxes.size(); ++number) {
        body += card(node_id(boxes[number].first, number), boxes[number].second, faint);
    }
    return document(scene, notes, "nodesep=0.3, ranksep=0.25", body + arrows);
}

} // namespace

std::string graph_source(const Scene& scene) {
    return scene.kind() == "tree" ? TreeGraph(scene).source() : flow_source(scene);
}

} // namespace stallscope::image
