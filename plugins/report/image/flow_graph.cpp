// Boxes with their figures, and arrows whose colour and width show how busy they are.
#include "dot_text.hpp"
#include "graphs.hpp"

namespace stallscope::image::dot {
namespace {

std::string_view busy_color(double share) {
    constexpr std::array<std::string_view, 5> colors{"#3b6ea5", "#5a9a8b", "#c9a227", "#dd7a1f", "#c2260c"};
    return std::isnan(share) ? "#8a97a5" : colors[static_cast<std::size_t>(std::clamp(share * 5, 0.0, 4.0))];
}

} // namespace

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
        body += card(node_id(boxes[number].first, number), boxes[number].second, faint, 80);
    }
    return document(scene, notes, "nodesep=0.4, ranksep=0.45", body + arrows);
}

} // namespace stallscope::image::dot
