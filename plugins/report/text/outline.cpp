#include "outline.hpp"

#include "shared/figures.hpp"
#include "shared/views.hpp"
#include "views.hpp"

#include <stallscope/display.hpp>
#include <stallscope/kernels.hpp>
#include <stallscope/launch_rows.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <set>

namespace stallscope::text {
namespace {

using report::default_order;
using report::scope_of;

constexpr std::size_t kernels_in_detail = 3;
constexpr double least_share = 0.005;     ///< of the run, for a kernel to be shown in detail
constexpr double last_leading_order = 50; ///< views of the whole run up to here come before the kernels
constexpr double last_opening_order = 5;  ///< and up to here, even before a run's only launch

double order_of(const Node& view) { return view["order"].number(default_order); }
bool explains(const Node& view) { return view["kind"].text() == "tree" || view["kind"].text() == "findings"; }
bool is_of_kernel(const Node& view) { return scope_of(view) == "launch" || scope_of(view) == "kernel"; }

class Outline {
public:
    Outline(Context& context, Page& page, bool kept)
        : context_(&context), page_(&page), attached_(parse_json(report::views_of_report(context).text())),
          launches_(context.table("launches")), kernels_(context.table("kernels")), launch_rows_(launches_),
          kernel_rows_(kernels_), cost_(launch_cost(launches_)),
          within_(launches_[parse_json(launches_.meta())["within"].text()]), kept_(kept),
          named_(context.setting("view").strings()), all_(context.setting("all").flag()) {
        choose_views();
    }

    void write() {
        show_doubts();
        const std::vector<Focus> foci = launches_to_show();
        const std::vector<Focus> inputs = inputs_to_show();
        const bool has_one_launch = launches_.rows() == 1 && foci.size() == 1;
        const auto is_of_run = [&](const Node& view) {
            return scope_of(view) == "run" || (scope_of(view) == "input" && inputs.size() == 1);
        };
        const auto leads = [&](const Node& view) {
            return is_of_run(view) && order_of(view) <= (has_one_launch ? last_opening_order : last_leading_order);
        };
        show(leads, {inputs.front()});
        if (has_one_launch) {
            introduce(foci.front());
            show([&](const Node& view) { return !leads(view); }, foci);
        } else {
            show_kernels(foci);
            show([&](const Node& view) { return scope_of(view) == "input" && !is_of_run(view); }, inputs, Depth::screen,
                 [&](const Focus& focus) { page_->subject(focus.input.value_or(""), {}); });
            show([&](const Node& view) { return is_of_run(view) && !leads(view); }, {inputs.front()});
        }
        if (!drew_any_) {
            show_bare_tables();
        }
        show_diagnostics();
        point_to_more();
    }

private:
    using Introduction = std::function<void(const Focus&)>;

    void choose_views() {
        std::vector<std::string> known;
        const auto is_named = [&](const Node& name) {
            return std::find(named_.begin(), named_.end(), name.text()) != named_.end();
        };
        for (const Node view : attached_.root()) {
            known.push_back(view["name"].string());
            const bool named = is_named(view["name"]) || is_named(view["part_of"]);
            const bool chosen = named || (named_.empty() && (all_ || view["headline"].flag()));
            if (context_->table(view["table"].text()).rows() != 0) {
                (chosen ? views_ : others_).push_back(view);
            } else if (chosen && view["missing"]) {
                views_.push_back(view);
            }
        }
        for (const Node view : attached_.root()) {
            if (view["part_of"] && std::count(known.begin(), known.end(), view["part_of"].text()) == 0) {
                known.push_back(view["part_of"].string());
            }
        }
        for (const std::string& name : named_) {
            if (std::find(known.begin(), known.end(), name) == known.end()) {
                throw InputError("--view", "there is no view \"" + name + "\"" + suggestion(name, known));
            }
        }
        const auto has_rows = [&](const Node& view) { return context_->table(view["table"].text()).rows() != 0; };
        if (named_.empty() && std::none_of(views_.begin(), views_.end(), has_rows)) {
            views_.insert(views_.end(), others_.begin(), others_.end());
            others_.clear();
        }
        std::stable_sort(views_.begin(), views_.end(),
                         [](const Node& a, const Node& b) { return order_of(a) < order_of(b); });
    }

    std::vector<Focus> launches_to_show() const {
        if (context_->setting("launch").size() == 0) {
            return representative_launches(*context_);
        }
        std::vector<Focus> foci; // the user asked for these very launches
        foci.reserve(launches_.rows());
        for (std::size_t row = 0; row < launches_.rows(); ++row) {
            foci.push_back(
                {launches_["launch"].integer(row), launches_["input"].string(row), launches_["kernel"].string(row)});
        }
        return foci;
    }

    /// For each focus that has rows in any of the wanted views, draws them.
    void show(const std::function<bool(const Node&)>& wanted, const std::vector<Focus>& foci,
              Depth depth = Depth::screen, const Introduction& introduction = {}) {
        std::vector<std::pair<Node, std::vector<RowList>>> drawn;
        for (const Node& view : views_) {
            if (wanted(view)) {
                drawn.emplace_back(view, report::rows_by_focus(view, context_->table(view["table"].text()), foci));
            }
        }
        for (std::size_t at = 0; at < foci.size(); ++at) {
            if (introduction) {
                if (std::all_of(drawn.begin(), drawn.end(), [&](const auto& one) { return one.second[at].empty(); })) {
                    continue;
                }
                introduction(foci[at]);
            }
            std::set<std::string_view> said;
            for (const auto& [view, rows] : drawn) {
                if (!rows[at].empty()) {
                    show_view(view, rows[at], depth);
                } else if (view["missing"] && said.insert(view["missing"].text()).second) {
                    page_->heading(view["title"].text());
                    page_->remark(view["missing"].text());
                }
            }
        }
    }

    void show_view(const Node& view, const RowList& rows, Depth depth) {
        const Table table = context_->table(view["table"].text());
        const bool whole = all_ || !named_.empty() || (kept_ && explains(view));
        const bool covers_others = scope_of(view) == "kernel" && launches_.rows() > kernels_.rows();
        draw_view({view, table, rows, whole ? Depth::whole : depth}, covers_others ? " · all its launches" : "",
                  *page_);
        if (whole || kept_ || scope_of(view) == "run") {
            page_->remark(view["note"].text());
        }
        drew_any_ = true;
    }

    void introduce(const Focus& focus) {
        const std::size_t row = launch_rows_.find(focus.launch).value_or(launches_.rows());
        std::vector<std::string> facts{
            cost_.has(row) ? format_value(cost_.number(row), cost_.name() == "cycles" ? "cycles" : cost_.unit()) : "",
            launches_["device"].string(row),
            launches_["arch"].string(row),
            within_.has(row) ? "in " + within_.string(row) : "",
            launches_.rows() > 1 || focus.launch != 0 ? "launch " + launches_["launch"].string(row) : "",
            launches_["input"].dictionary_size() > 1 ? launches_["input"].string(row) : "",
            all_fixes(kernel_rows_.find(focus.launch).value_or(kernels_.rows()))};
        std::erase(facts, "");
        facts.erase(std::unique(facts.begin(), facts.end()), facts.end());
        page_->subject(launches_["kernel"].has(row) ? launches_["kernel"].text(row) : "(unnamed kernel)", facts);
        drew_any_ |= !views_.empty();
    }

    std::string all_fixes(std::size_t row) const {
        const auto figure = [&](const char* name) { return kernels_[name].number(row); };
        if (!(figure("all_fixes") > 1)) {
            return "";
        }
        const std::string range = report::range_text(figure("all_fixes_low"), figure("all_fixes_high"), "x");
        return "all fixes together " + format_value(figure("all_fixes"), "x") +
               (range.empty() ? "" : ", likely " + range);
    }

    void show_kernels(std::vector<Focus> foci) {
        std::size_t count = all_ ? foci.size() : std::min(foci.size(), kernels_in_detail);
        const Column share = kernels_["share"];
        while (!all_ && context_->setting("launch").size() == 0 && count > 1 && share.number(count - 1) < least_share) {
            --count;
        }
        const std::size_t left_out = foci.size() - count;
        foci.resize(count);
        // Of several kernels, a glance shows only what explains each.
        const bool glance = count > 1 && !all_ && named_.empty();
        const bool only_explaining = glance && std::any_of(views_.begin(), views_.end(), [](const Node& view) {
                                         return is_of_kernel(view) && explains(view);
                                     });
        show([&](const Node& view) { return is_of_kernel(view) && (!only_explaining || explains(view)); }, foci,
             glance ? Depth::glance : Depth::screen,
             [&](const Focus& focus) {
                 introduce(focus);
                 kernels_left_out_ = left_out;
             });
    }

    /// At least one, which may be nameless.
    std::vector<Focus> inputs_to_show() const {
        std::vector<Focus> inputs;
        std::set<std::string> seen;
        for (const Node& view : views_) {
            const Column input = scope_of(view) == "input" ? context_->table(view["table"].text())["input"] : Column();
            for (std::int32_t code = 0; std::cmp_less(code, input.dictionary_size()); ++code) {
                if (seen.emplace(input.word(code)).second) {
                    inputs.push_back({std::nullopt, std::string(input.word(code))});
                }
            }
        }
        inputs.resize(std::clamp<std::size_t>(inputs.size(), 1, all_ ? SIZE_MAX : kernels_in_detail));
        return inputs;
    }

    /// For a pipeline whose plugins attach no views.
    void show_bare_tables() {
        const Document plain = parse_json(R"({"kind": "table"})");
        Table table = context_->table(context_->description()["main_table"].text());
        for (const Table& other : context_->tables()) { // results saved with --tables may lack the main one
            table = table || other.name() == "diagnostics" ? table : other;
        }
        if (table.rows() != 0 && named_.empty()) {
            page_->heading(table.name());
            draw({plain.root(), table, rows_in_focus({}, table, {}), all_ ? Depth::whole : Depth::screen}, *page_);
        }
    }

    void show_doubts() {
        constexpr std::size_t most = 3;
        const Table diagnostics = context_->table("diagnostics");
        const RowList rows = report::doubts(diagnostics);
        const std::size_t count = all_ ? rows.size() : std::min(rows.size(), most);
        std::vector<std::string> lines;
        for (const std::size_t row : std::span(rows).first(count)) {
            lines.push_back(report::diagnostic_text(diagnostics, row));
            doubts_shown_.insert(row);
        }
        if (count < rows.size()) {
            lines.push_back(fmt::format("… and {} more", rows.size() - count));
        }
        page_->alert(lines);
    }

    /// On a terminal the host has already printed the warnings and errors.
    void show_diagnostics() {
        const Table diagnostics = context_->table("diagnostics");
        std::vector<std::string> lines;
        std::set<std::string_view> seen;
        for (std::size_t row = 0; row < diagnostics.rows(); ++row) {
            const std::string_view message = diagnostics["message"].text(row);
            const bool is_note = diagnostics["severity"].text(row) == "note";
            if (is_note ? seen.insert(message).second : kept_ && !doubts_shown_.contains(row)) {
                lines.push_back(is_note ? std::string(message) : report::diagnostic_text(diagnostics, row));
            }
        }
        const std::size_t most = kept_ ? 20 : 3;
        const std::size_t count = all_ ? lines.size() : std::min(lines.size(), most);
        if (count != 0) {
            page_->heading("Notes");
        }
        for (const std::string& line : std::span(lines).first(count)) {
            page_->bullet(line);
        }
        notes_left_out_ = lines.size() - count;
    }

    void point_to_more() {
        std::vector<std::string> more;
        for (const auto& [count, what] : {std::pair(kernels_left_out_, "kernel"), std::pair(others_.size(), "view"),
                                          std::pair(notes_left_out_, "note")}) {
            if (count != 0) {
                more.push_back(fmt::format("{} more {}{}", count, what, count == 1 ? "" : "s"));
            }
        }
        if (!more.empty() && named_.empty()) {
            page_->closing(fmt::format("--all shows {}; -o report.html draws them.", join(more, ", ")));
        }
    }

    Context* context_;
    Page* page_;
    Document attached_;
    Table launches_;
    Table kernels_;
    LaunchRows launch_rows_;
    LaunchRows kernel_rows_;
    Column cost_;
    Column within_; ///< the range of the program that a launch is in
    bool kept_;
    std::vector<std::string> named_;
    bool all_;
    std::vector<Node> views_;
    std::vector<Node> others_;
    std::set<std::size_t> doubts_shown_;
    std::size_t kernels_left_out_ = 0;
    std::size_t notes_left_out_ = 0;
    bool drew_any_ = false;
};

} // namespace

void write_report(Context& context, Page& page, bool kept) { Outline(context, page, kept).write(); }

} // namespace stallscope::text
