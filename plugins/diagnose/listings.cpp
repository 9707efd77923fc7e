#include "listings.hpp"

#include "source_texts.hpp"

#include <stallscope/launch_rows.hpp>

#include <map>

namespace stallscope::diagnose {
namespace {

constexpr std::string_view cost_note =
    "Cost is the share of all warps' time, with each wait charged to the instruction that it waits for.";

/// For each row of `instructions`.
struct Costs {
    std::vector<Site> sites;
    std::vector<double> cost;
    std::vector<double> waited_for;
    std::vector<std::string_view> main_stall; ///< the kind of which it causes most
};

void add_waits(Costs& costs, const Body& body) {
    for (const Dependency& wait : body.dependencies) {
        if (const std::size_t row = body.sites[wait.producer].measured; row != no_row) {
            costs.waited_for[row] = std::fmax(costs.waited_for[row], 0) + wait.weight;
        }
    }
}

std::string_view main_stall(const std::vector<std::string>& kinds, const std::vector<Column>& caused, std::size_t row) {
    const auto most = std::ranges::max_element(caused, {}, [&](const Column& kind) { return kind.number(row); });
    if (most == caused.end() || !(most->number(row) > 0)) {
        return {};
    }
    return kinds[static_cast<std::size_t>(most - caused.begin())];
}

Costs costs_of(InstructionFacts& facts) {
    const std::size_t rows = facts.bodies().instructions.rows();
    Costs costs{std::vector<Site>(rows), std::vector(rows, absent_number), std::vector(rows, absent_number),
                std::vector<std::string_view>(rows)};
    for (SiteScope& scope : facts.scopes()) {
        const Column caused = scope.find("caused").column;
        std::vector<Column> by_kind;
        for (const std::string& kind : scope.stall_kinds()) {
            by_kind.push_back(scope.find("caused_" + kind).column);
        }
        for (const SiteScope::Member& member : scope.members()) {
            const Body& body = facts.bodies().all[member.body];
            double total = 0;
            for (std::size_t row = member.first; row < member.last; ++row) {
                total += std::fmax(caused.number(row), 0);
            }
            for (std::size_t at = 0; at < body.sites.size(); ++at) {
                if (const Site site = body.sites[at]; site.measured != no_row) {
                    costs.sites[site.measured] = site;
                    costs.cost[site.measured] = caused.number(member.first + at) / total;
                    costs.main_stall[site.measured] = main_stall(scope.stall_kinds(), by_kind, member.first + at);
                }
            }
            add_waits(costs, body);
        }
    }
    return costs;
}

/// What the profiler says of an instruction stays; the code fills the gaps.
void fill_from_code(Rows& added, const Bodies& bodies, const std::vector<Site>& sites, const Field& field) {
    const Column own = bodies.instructions[field.name];
    const Column in_code = bodies.code[field.name];
    for (std::size_t row = 0; in_code && row < sites.size(); ++row) {
        ColumnBuilder& column = row == 0 ? added.column(field) : added[added.column_count() - 1];
        own.has(row) ? column.push(own, row) : column.push(in_code, sites[row].code);
    }
}

void add_costs(Context& context, InstructionFacts& facts, std::string_view listing) {
    const Bodies& bodies = facts.bodies();
    Costs costs = costs_of(facts);
    Rows added("instructions");
    for (const Field& field : {Field{"text", Type::text}, {"file", Type::text}, {"line", Type::int64, "id"}}) {
        fill_from_code(added, bodies, costs.sites, field);
    }
    // Several vendors' instructions may end up in this table, and each has a listing of its own.
    const Column text = added.view()["text"] ? added.view()["text"] : bodies.instructions["text"];
    ColumnBuilder& shown_in = added.column({"listing", Type::text});
    const std::int32_t name = shown_in.code_of(listing);
    for (std::size_t row = 0; row < costs.sites.size(); ++row) {
        shown_in.cells<std::int32_t>().push_back(costs.sites[row].code != no_row && text.has(row) ? name : absent_code);
    }
    ColumnBuilder& kinds = added.column({"main_stall", Type::text});
    for (const std::string_view kind : costs.main_stall) {
        kind.empty() ? kinds.push(absent) : kinds.push(kind);
    }
    if (!bodies.instructions["waited_for"]) {
        added.column({"waited_for", Type::real, "", "derived"}).cells<double>() = std::move(costs.waited_for);
    }
    added.column({"cost", Type::real, "share", "derived"}).cells<double>() = std::move(costs.cost);
    context.set_columns(added);
}

struct Line {
    std::optional<std::int64_t> launch;
    std::string_view file;
    std::int64_t number = 0;
    auto operator<=>(const Line&) const = default;
};
using RowsByLine = std::map<Line, std::vector<std::size_t>>;

RowsByLine rows_by_line(const Table& instructions) {
    const Column launch = instructions["launch"];
    const Column file = instructions["file"];
    const Column line = instructions["line"];
    RowsByLine groups;
    auto last = groups.end();
    for (std::size_t row = 0; row < file.size(); ++row) {
        if (file.has(row)) {
            const Line own{launch.integer(row), file.text(row), line.integer(row).value_or(0)};
            last = last != groups.end() && last->first == own ? last : groups.try_emplace(own).first;
            last->second.push_back(row);
        }
    }
    return groups;
}

/// Absent if every cell is.
double sum_over(const Column& column, const std::vector<std::size_t>& rows) {
    double sum = absent_number;
    for (const std::size_t row : rows) {
        sum = column.has(row) ? std::fmax(sum, 0) + column.number(row) : sum;
    }
    return sum;
}

Rows line_rows(std::string table) {
    return Rows(std::move(table),
                {{"launch", Type::int64}, {"file", Type::text}, {"line", Type::int64, "id"}, {"text", Type::text}});
}

Rows summed_lines(const Context& context, const RowsByLine& groups, SourceTexts& sources) {
    const LaunchRows stated(context.table("lines"));
    Rows lines = line_rows("lines");
    std::vector<const std::vector<std::size_t>*> members;
    for (const auto& [line, rows] : groups) {
        if (!stated.find(line.launch)) {
            lines.add(line.launch, line.file, line.number > 0 ? std::optional(line.number) : absent,
                      sources.at(line.file, line.number));
            members.push_back(&rows);
        }
    }
    for (const Column& figure : context.table("instructions").columns()) {
        if (!figure.is_text() && !figure.basis().empty() && !figure.name().starts_with(stall_prefix)) {
            ColumnBuilder& sums = lines.column(
                {std::string(figure.name()), Type::real, std::string(figure.unit()), std::string(figure.basis())});
            for (const auto* rows : members) {
                const double sum = sum_over(figure, *rows);
                sums.push(figure.name() == "waited_for" ? std::fmax(sum, 0) : sum);
            }
        }
    }
    return lines;
}

/// The lines that have instructions, and the few between them that have none.
Rows source_listing(const Table& instructions, const RowsByLine& groups, SourceTexts& sources) {
    constexpr std::int64_t widest_gap = 30;
    const Column stall = instructions["main_stall"];
    const Column cost = instructions["cost"];
    const Column hits = instructions["hits"];
    Rows listing = line_rows("source_listing");
    for (const Field& field : {Field{"cost", Type::real, "share", "derived"},
                               {"main_stall", Type::text},
                               {"hits", Type::real, "", "measured"}}) {
        listing.column(field);
    }
    Line before;
    for (const auto& [line, rows] : groups) {
        if (line.number <= 0) {
            continue;
        }
        const bool is_near =
            line.launch == before.launch && line.file == before.file && line.number - before.number <= widest_gap;
        for (std::int64_t number = before.number + 1; is_near && number < line.number; ++number) {
            if (const auto text = sources.at(line.file, number)) {
                listing.add(line.launch, line.file, number, text);
            }
        }
        const std::size_t costliest = std::ranges::max(rows, {}, [&](std::size_t row) { return cost.number(row); });
        listing.add(line.launch, line.file, line.number, sources.at(line.file, line.number), sum_over(cost, rows),
                    stall.has(costliest) ? std::optional(stall.text(costliest)) : absent, sum_over(hits, rows));
        before = line;
    }
    return listing;
}

View listing_view(std::string_view name, std::string_view table, std::string_view title, int order) {
    View view("listing", name, table, title);
    view.per_launch().set("section", "Code").set("order", order).set("text", "text").set("heat", "cost");
    return view;
}

void show_instructions(Context& context, const std::string& name, std::string_view key) {
    const Table instructions = context.table("instructions");
    if (!std::ranges::any_of(instructions["listing"].cells<std::int32_t>(), [](auto code) { return code >= 0; })) {
        return;
    }
    View view = listing_view(name, "instructions", "Instructions", 61);
    view.set("where", Json::object().set("listing", name)).set("note", cost_note);
    std::vector<std::string> columns{"hits", "samples", "latency", "stall", "idle", "waited_for"};
    std::erase_if(columns, [&](const std::string& column) { return !instructions[column]; });
    view.set("columns", columns);
    for (const char* column : {"address", "file", "line"}) {
        if (instructions[column]) {
            view.set(column, column);
        }
    }
    if (context.table("dependencies")) {
        view.set("id", key).set("links", Json::object()
                                             .set("table", "dependencies")
                                             .set("from", "waiter")
                                             .set("to", "producer")
                                             .set("value", "weight"));
    }
    context.show(view);
}

} // namespace

void add_listings(Context& context, InstructionFacts& facts) {
    if (facts.bodies().instructions.rows() == 0) {
        return;
    }
    const std::string name = parse_json(facts.bodies().instructions.meta())["listing"].string("isa");
    add_costs(context, facts, name);
    show_instructions(context, name, facts.bodies().key);
    const RowsByLine groups = rows_by_line(context.table("instructions"));
    SourceTexts sources(context);
    Rows lines = summed_lines(context, groups, sources);
    Rows listing = source_listing(context.table("instructions"), groups, sources);
    if (lines.size() != 0) {
        context.append(lines);
    }
    if (listing.size() != 0) {
        const bool has_text = listing.view()["text"].dictionary_size() != 0;
        context.append(std::move(listing));
        View view = listing_view("source", "source_listing", "Source", 60);
        view.set("file", "file").set("line", "line").list("columns", {"main_stall", "hits"});
        context.show(
            view.set("titles", Json::object().set("main_stall", "main stall").set("hits", "executed"))
                .set("note", has_text ? cost_note : "For the lines' text, name its folder with --source-root."));
    }
}

} // namespace stallscope::diagnose
