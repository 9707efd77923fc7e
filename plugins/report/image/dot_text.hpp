// Pieces of DOT that trees and flows share. A node is a card: an HTML table of two columns.
#pragma once

#include "scene.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::image::dot {

inline constexpr std::string_view ink = "#1f2933";
inline constexpr std::string_view muted = "#616e7c";
inline constexpr std::string_view hot = "#c2410c";
inline constexpr std::string_view cool = "#3b6ea5";
inline constexpr std::string_view faint = "#b8c2cc";
inline constexpr std::string_view font = "DejaVu Sans,Verdana,sans-serif";
inline constexpr std::string_view code_font = "DejaVu Sans Mono,monospace";
inline constexpr std::size_t card_characters = 32;
inline constexpr std::size_t longest_text = 400;
inline constexpr std::size_t most_rows = 600; // more would be unreadable, and take Graphviz minutes

/// Graphviz gives backslashes a meaning even inside HTML labels.
inline std::string escaped(std::string_view text) { return replace_all(xml_escaped(text), "\\", "\\\\"); }

inline std::string paragraph(std::string_view text, std::size_t width) {
    std::string html;
    for (const std::string& line : wrapped(shortened(printable(text), longest_text), width)) {
        html += escaped(line) + R"(<BR ALIGN="LEFT"/>)";
    }
    return html;
}

/// Graphviz refuses an element with nothing in it.
inline std::string styled(const std::string& html, double size, std::string_view color, std::string_view face = font) {
    const std::string other_face = face == font ? "" : fmt::format(R"( FACE="{}")", face);
    return html.empty() ? ""
                        : fmt::format(R"(<FONT POINT-SIZE="{}" COLOR="{}"{}>{}</FONT>)", size, color, other_face, html);
}

inline std::string bold(const std::string& html) { return html.empty() ? "" : "<B>" + html + "</B>"; }

inline std::string pair_row(const std::string& left, const std::string& right) {
    return fmt::format("    <TR><TD ALIGN=\"LEFT\">{}</TD><TD ALIGN=\"RIGHT\">{}</TD></TR>\n", left, right);
}

inline std::string wide_row(const std::string& html, std::string_view attributes = {}) {
    return html.empty() ? ""
                        : fmt::format("    <TR><TD COLSPAN=\"2\" ALIGN=\"LEFT\"{}>{}</TD></TR>\n", attributes, html);
}

inline std::string card(const std::string& id, const std::string& rows, std::string_view outline, long width) {
    return fmt::format("  {} [color=\"{}\", label=<<TABLE WIDTH=\"{}\" BORDER=\"0\" CELLSPACING=\"0\" "
                       "CELLPADDING=\"2\">\n{}  </TABLE>>];\n",
                       id, outline, width, rows);
}

/// The name where it needs no escaping, so that the DOT file is easy to edit.
inline std::string node_id(std::string_view name, std::size_t number) {
    const bool plain =
        !name.empty() && name.size() < longest_text &&
        std::all_of(
            name.begin(), name.end(),
            [](char c) {
                return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z') || contains("_. ", {&c, 1});
            });
    return plain ? fmt::format("\"{}\"", name) : fmt::format("\"#{}\"", number);
}

inline std::string document(const Scene& scene, std::vector<std::string> notes, std::string_view layout,
                            const std::string& body) {
    constexpr std::size_t heading_characters = 130;
    notes.insert(notes.begin(), scene.view["note"].string());
    std::string heading = wide_row(styled(bold(paragraph(scene.doubt, heading_characters)), 11, hot)) +
                          wide_row(styled(bold(paragraph(scene.title, heading_characters)), 16, ink)) +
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

inline RowList limited_rows(const Scene& scene, std::vector<std::string>& notes) {
    RowList rows = scene.rows;
    const auto limit = std::min(most_rows, static_cast<std::size_t>(scene.view["limit"].integer(most_rows)));
    if (rows.size() > limit) {
        notes.push_back(fmt::format("The first {} of {} rows.", limit, rows.size()));
        rows.resize(limit);
    }
    return rows;
}

} // namespace stallscope::image::dot
