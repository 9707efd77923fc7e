// A node is a card, which also holds the node's figures, source lines and advice:
//
//     | Long scoreboard      45.56% |
//     | ==========------------      |
//     | waiting for global memory   |
//     | add.cu:19            99.12% |
#include "dot_text.hpp"
#include "graphs.hpp"

namespace stallscope::image::dot {
namespace {

constexpr long tree_card_width = 240;

std::string gap_row(std::string_view attributes = {}) {
    return fmt::format("    <TR><TD COLSPAN=\"2\" HEIGHT=\"3\" CELLPADDING=\"0\"{}></TD></TR>\n", attributes);
}

std::string bar_row(double share, std::string_view color) {
    constexpr long width = tree_card_width - 4;
    const long filled = std::clamp(std::lround(std::clamp(share, 0.0, 1.0) * width), 1L, width - 1);
    const auto part = [](long size, std::string_view fill) {
        return fmt::format(R"(<TD WIDTH="{}" HEIGHT="5" BGCOLOR="{}"></TD>)", size, fill);
    };
    return wide_row(fmt::format(R"(<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR>{}{}</TR></TABLE>)",
                                part(filled, color), part(width - filled, "#e4e7eb")));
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
        return document(scene_, notes_, "splines=line, nodesep=0.14, ranksep=0.16",
                        "  edge [arrowhead=none];\n" + body_);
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
            return gap_row() + wide_row(styled(paragraph(label(row), card_characters + 12), 9, "#14532d"),
                                        R"( BGCOLOR="#e8f5ec" CELLPADDING="4")");
        }
        const bool is_line = role_.text(row) == "line";
        const std::string detail = is_line ? shortened(detail_.text(row), card_characters + 14) : detail_.string(row);
        return pair_row(styled(paragraph(label(row), card_characters), 10, is_line ? cool : ink),
                        styled(value(row), 10, ink)) +
               wide_row(styled(paragraph(detail, card_characters + 14), 8, muted, is_line ? code_font : font));
    }

    /// The child with the largest share. There is none unless all are shares that counters give.
    RowList::const_iterator hottest(const RowList& cards) const {
        const auto competes = [&](std::size_t row) { return !std::isnan(share(row)) && !is_assumed(row); };
        if (!std::all_of(cards.begin(), cards.end(), competes)) {
            return cards.end();
        }
        return std::max_element(cards.begin(), cards.end(), [&](auto a, auto b) { return share(a) < share(b); });
    }

    void add_card(std::size_t row, bool on_hot_path) {
        const std::string_view accent = on_hot_path ? hot : cool;
        std::string rows = pair_row(styled(bold(paragraph(label(row), card_characters - 12)), 12, ink),
                                    styled(bold(value(row)), 12, accent));
        // The empty row stretches a card as a bar does.
        rows += std::isnan(share(row)) ? gap_row(fmt::format(R"( WIDTH="{}")", tree_card_width))
                                       : bar_row(share(row), accent);
        rows += wide_row(styled(paragraph(detail_.text(row), card_characters + 16), 9, muted));
        RowList cards;
        for (const std::size_t child : children_[row]) {
            if (is_card(child)) {
                cards.push_back(child);
            } else {
                rows += inner_rows(child);
            }
        }
        body_ += card(ids_[row], rows, on_hot_path ? hot : faint, tree_card_width);
        add_children(row, cards, on_hot_path ? hottest(cards) : cards.end());
    }

    /// Children hang from a trunk, with a joint beside each: Graphviz's own curves would cross.
    void add_children(std::size_t parent, const RowList& cards, RowList::const_iterator hot_child) {
        std::string previous = ids_[parent];
        std::string joints;
        for (auto child = cards.begin(); child != cards.end(); ++child) {
            const auto line = [](bool is_hot) {
                return fmt::format(R"(color="{}", penwidth={})", is_hot ? hot : faint, is_hot ? 2 : 1.2);
            };
            const std::string joint = fmt::format("\"+{}\"", *child);
            const bool hot_trunk = hot_child != cards.end() && child <= hot_child;
            body_ += fmt::format("  {0} [shape=point, width=0.03, color=\"{1}\", fillcolor=\"{1}\"];\n", joint,
                                 hot_trunk ? hot : faint);
            body_ += fmt::format("  {} -> {} [{}, weight={}];\n", previous, joint, line(hot_trunk),
                                 child == cards.begin() ? 100 : 1);
            add_card(*child, child == hot_child);
            body_ += fmt::format("  {} -> {} [{}, weight=100];\n", joint, ids_[*child], line(child == hot_child));
            joints += "; " + joint;
            previous = joint;
        }
        body_ += cards.size() > 1 ? "  {rank=same" + joints + "}\n" : "";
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

} // namespace

std::string tree_source(const Scene& scene) { return TreeGraph(scene).source(); }

} // namespace stallscope::image::dot
