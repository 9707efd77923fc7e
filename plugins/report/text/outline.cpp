#include "outline.hpp"

#include "views.hpp"

#include <stallscope/display.hpp>
#include <stallscope/kernels.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <set>

namespace stallscope::text {
namespace {

constexpr std::size_t kernels_in_detail = 3;
constexpr double least_share = 0.005; ///< of the run, for a kernel to be shown in detail
constexpr double default_order = 100;
constexpr double last_leading_order = 50; ///< views of the whole run up to here come before the kernels

class Outline {
public:
    Outline(Context& context, Page& page, bool kept)
        : context_(&context), page_(&page), description_(context.description()), kept_(kept),
          named_(context.setting("view").strings()), all_(context.setting("all").flag()) {
        choose_views();
    }

    void write() {
        std::vector<Focus> foci = representative_launches(*context_);
        const Table launches = context_->table("launches");
        if (context_->setting("launch").size() != 0) { // the user asked for these very launches
            foci.clear();
            for (std::size_t row = 0; row < launches.rows(); ++row) {
                foci.push_back({launches["launch"].integer(row), launches["input"].string(row)});
            }
        }
        if (launches.rows() == 1 && foci.size() == 1) {
            introduce(foci.front());
            show([](const Node&) { return true; }, foci.front(), Depth::screen);
        } else {
            show([](const Node& view) { return scope_of(view) == "run" && leads(view); }, {}, Depth::screen);
            show_kernels(foci);
            show_inputs();
            show([](const Node& view) { return scope_of(view) == "run" && !leads(view); }, {}, Depth::screen);
        }
        if (!drew_any_) {
            show_bare_tables();
        }
        show_diagnostics();
        point_to_more();
    }

private:
    static std::string_view scope_of(const Node& view) { return view["scope"].text("run"); }
    static bool explains(const Node& view) {
        return view["kind"].text() == "tree" || view["kind"].text() == "findings";
    }
    static bool leads(const Node& view) { return view["order"].number(default_order) <= last_leading_order; }

    void choose_views() {
        std::vector<std::string> known;
        for (const Node view : description_["views"]) {
            known.push_back(view["name"].string());
            const bool named = std::find(named_.begin(), named_.end(), known.back()) != named_.end();
            if (context_->table(view["table"].text()).rows() != 0) {
                (named || (named_.empty() && (all_ || view["headline"].flag())) ? views_ : others_).push_back(view);
            }
        }
        for (const std::string& name : named_) {
            if (std::find(known.begin(), known.end(), name) == known.end()) {
                throw InputError("--view", "there is no view \"" + name + "\"" + suggestion(name, known));
            }
        }
        if (views_.empty() && named_.empty()) {
            views_.swap(others_);
        }
        std::stable_sort(views_.begin(), views_.end(), [](const Node& a, const Node& b) {
            return a["order"].number(default_order) < b["order"].number(default_order);
        });
    }

    /// Draws the wanted views that have rows in the focus.
    template <class Wanted>
    void show(const Wanted& wanted, const Focus& focus, Depth depth, const std::function<void()>& before_first = {}) {
        bool first = true;
        for (const Node& view : views_) {
            const Table table = context_->table(view["table"].text());
            const RowList rows = wanted(view) ? view_rows(view, table, focus) : RowList();
            const bool whole = all_ || !named_.empty() || (kept_ && explains(view));
            for (RowGroup& part : group_rows(rows, table[view["split"].text()])) {
                if (std::exchange(first, false) && before_first) {
                    before_first();
                }
                page_->heading(view["title"].string() + (part.name.empty() ? "" : ": " + part.name));
                draw({view, table, std::move(part.rows), whole ? Depth::whole : depth}, *page_);
                drew_any_ = true;
            }
            if (!rows.empty() && (whole || kept_ || scope_of(view) == "run")) {
                page_->remark(view["note"].text());
            }
        }
    }

    void introduce(const Focus& focus) {
        const Table launches = context_->table("launches");
        const Column number = launches["launch"];
        std::size_t row = 0;
        while (row < launches.rows() && number.integer(row) != focus.launch) {
            ++row;
        }
        const Column cost = launch_cost(launches);
        std::vector<std::string> facts{
            cost.has(row) ? format_value(cost.number(row), cost.name() == "cycles" ? "cycles" : cost.unit()) : "",
            launches["device"].string(row),
            launches["arch"].string(row),
            launches["nvtx"].has(row) ? "in " + launches["nvtx"].string(row) : "",
            launches.rows() > 1 || focus.launch != 0 ? "launch " + number.string(row) : "",
            launches["input"].dictionary_size() > 1 ? launches["input"].string(row) : ""};
        std::erase(facts, "");
        facts.erase(std::unique(facts.begin(), facts.end()), facts.end());
        page_->subject(launches["kernel"].has(row) ? launches["kernel"].text(row) : "(unnamed kernel)", facts);
        drew_any_ |= !views_.empty();
    }

    void show_kernels(const std::vector<Focus>& foci) {
        std::size_t count = all_ ? foci.size() : std::min(foci.size(), kernels_in_detail);
        const Column share = context_->table("kernels")["share"];
        while (!all_ && context_->setting("launch").size() == 0 && count > 1 && share.number(count - 1) < least_share) {
            --count;
        }
        // Of several kernels, a glance shows only what explains each.
        const bool glance = count > 1 && !all_ && named_.empty();
        const bool any_explains = std::any_of(views_.begin(), views_.end(), explains);
        const auto wanted = [&](const Node& view) {
            return scope_of(view) == "launch" && (!glance || !any_explains || explains(view));
        };
        for (const Focus& focus : std::span(foci).first(count)) {
            show(wanted, focus, glance ? Depth::glance : Depth::screen, [&] { introduce(focus); });
        }
        kernels_left_out_ = foci.size() - count;
    }

    void show_inputs() {
        std::vector<std::string> inputs;
        std::set<std::string> seen;
        for (const Node& view : views_) {
            const Column input = scope_of(view) == "input" ? context_->table(view["table"].text())["input"] : Column();
            for (std::int32_t code = 0; std::cmp_less(code, input.dictionary_size()); ++code) {
                if (seen.emplace(input.word(code)).second) {
                    inputs.emplace_back(input.word(code));
                }
            }
        }
        inputs.resize(std::clamp<std::size_t>(inputs.size(), 1, all_ ? SIZE_MAX : kernels_in_detail));
        for (const std::string& input : inputs) {
            show([](const Node& view) { return scope_of(view) == "input"; }, {std::nullopt, input}, Depth::screen,
                 [&] { inputs.size() > 1 ? page_->subject(input, {}) : void(); });
        }
    }

    /// For a pipeline whose plugins attach no views.
    void show_bare_tables() {
        const Document plain = parse_json(R"({"kind": "table"})");
        Table table = context_->table(description_["main_table"].text());
        for (const Table& other : context_->tables()) { // results saved with --tables may lack the main one
            table = table || other.name() == "diagnostics" ? table : other;
        }
        if (table.rows() != 0 && named_.empty()) {
            page_->heading(table.name());
            draw({plain.root(), table, rows_in_focus({}, table, {}), all_ ? Depth::whole : Depth::screen}, *page_);
        }
    }

    /// On a terminal the host has already printed the warnings and errors.
    void show_diagnostics() {
        const Table diagnostics = context_->table("diagnostics");
        std::vector<std::string> lines;
        std::set<std::string_view> seen;
        for (std::size_t row = 0; row < diagnostics.rows(); ++row) {
            const std::string severity = diagnostics["severity"].string(row);
            const std::string_view message = diagnostics["message"].text(row);
            const std::string place = diagnostics["place"].string(row);
            if (severity == "note" ? seen.insert(message).second : kept_) {
                lines.push_back(severity == "note"
                                    ? std::string(message)
                                    : fmt::format("{}: {}{}{}", severity, place, place.empty() ? "" : ": ", message));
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
    Document description_;
    bool kept_;
    std::vector<std::string> named_;
    bool all_;
    std::vector<Node> views_;
    std::vector<Node> others_;
    std::size_t kernels_left_out_ = 0;
    std::size_t notes_left_out_ = 0;
    bool drew_any_ = false;
};

} // namespace

void write_report(Context& context, Page& page, bool kept) { Outline(context, page, kept).write(); }

} // namespace stallscope::text
