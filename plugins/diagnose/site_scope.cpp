#include "site_scope.hpp"

namespace stallscope::diagnose {
namespace {

constexpr std::string_view caused_prefix = "caused_";
constexpr std::string_view launch_prefix = "launch_";

/// A column that a kernel may rightly leave empty. It counts as known wherever its witness is.
struct Label {
    std::string_view name;
    std::string_view witness;
    Type type;
};
constexpr std::array labels = std::to_array<Label>({
    {"space", "kind", Type::text},
    {"bytes", "kind", Type::real},
    {"role", "runs", Type::text},
    {"idiom", "runs", Type::text},
    {"loop", "depth", Type::real},
    {"pattern", "runs", Type::text},
    {"stride", "runs", Type::real},
    {"reuse", "runs", Type::real},
    {"misaligned", "runs", Type::real},
});

std::set<std::string_view> columns_with_values(const Table& table, const Body& body, std::size_t Site::* row) {
    std::set<std::string_view> names;
    for (const Column& column : table.columns()) {
        if (std::ranges::any_of(body.sites, [&](const Site& site) { return column.has(site.*row); })) {
            names.insert(column.name());
        }
    }
    return names;
}

std::vector<SiteScope::Member> end_to_end(const Bodies& bodies, const std::vector<std::size_t>& positions) {
    std::vector<SiteScope::Member> members;
    for (const std::size_t body : positions) {
        const std::size_t first = members.empty() ? 0 : members.back().last;
        members.push_back({body, first, first + bodies.all[body].sites.size()});
    }
    return members;
}

} // namespace

SiteScope::SiteScope(const Bodies& bodies, KnownColumns known, const std::vector<std::size_t>& members,
                     const TextMap<Formula>& terms, Expression::Lookup of_launch)
    : bodies_(&bodies), known_(std::move(known)), members_(end_to_end(bodies, members)),
      of_launch_(std::move(of_launch)),
      scope_(terms, members_.back().last, [this](std::string_view name) { return column(name); }) {
    for (const std::string_view name : known_.measured) {
        if (name.starts_with(stall_prefix)) {
            stall_kinds_.emplace_back(name.substr(stall_prefix.size()));
        }
    }
}

template <class Function> SiteScope::Cells SiteScope::each_site(Function value) const {
    Cells cells;
    cells.reserve(members_.back().last);
    for (const Member& member : members_) {
        const Body& body = bodies_->all[member.body];
        for (const Site site : body.sites) {
            cells.push_back(value(body, site));
        }
    }
    return cells;
}

Operand SiteScope::keep(Cells cells) {
    ColumnBuilder& kept = kept_.emplace_back(Field{});
    kept.cells<double>() = std::move(cells);
    return kept.view();
}

Operand SiteScope::column(std::string_view name) {
    if (const auto found = columns_.find(name); found != columns_.end()) {
        return found->second;
    }
    Operand made = known_.has(name) && name != "launch" ? gather(name) : derive(name);
    if (known_.has(name) && (name == "transactions" || name == "needed")) { // a profiler counts only some spaces'
        made = with_gaps_filled(made.column, derive(name).column);
    }
    return columns_.emplace(name, made).first->second;
}

Operand SiteScope::with_gaps_filled(const Column& measured, const Column& inferred) {
    Cells cells(measured.size());
    for (std::size_t row = 0; row < cells.size(); ++row) {
        cells[row] = (measured.has(row) ? measured : inferred).number(row);
    }
    return keep(std::move(cells));
}

Operand SiteScope::gather(std::string_view name) {
    const Column in_code = known_.in_code.contains(name) ? bodies_->code[name] : Column();
    const Column measured = bodies_->instructions[name];
    const SiteColumn source(in_code, measured);
    const Column typical = in_code ? in_code : measured;
    if (!typical.is_text() && name != "address") { // a double has too few digits for an address
        // What has no measured row never ran.
        return keep(each_site(
            [&](const Body&, Site site) { return !in_code && site.measured == no_row ? 0 : source.number(site); }));
    }
    ColumnBuilder& copy = kept_.emplace_back(Field{std::string(name), typical.type()});
    std::vector<std::int32_t> translated(in_code.dictionary_size(), absent_code);
    for (const Member& member : members_) {
        for (const Site site : bodies_->all[member.body].sites) {
            if (const std::int32_t code = in_code.code(site.code); code != absent_code) {
                std::int32_t& own = translated[static_cast<std::size_t>(code)];
                own = own != absent_code ? own : copy.code_of(in_code.word(code));
                copy.cells<std::int32_t>().push_back(own);
            } else {
                copy.push(source.cell(site).first, source.cell(site).second);
            }
        }
    }
    return copy.view();
}

Operand SiteScope::derive(std::string_view name) {
    if (name == "executions") {
        return known_.has("hits") ? column("hits") : executions();
    }
    if (name == "transactions" || name == "needed") {
        return product("executions", std::string(name) + "_each");
    }
    if (name == "lanes_run") {
        return product("executions", "warp_threads");
    }
    if (name == "threads") {
        return product("lanes_run", "active");
    }
    if (name == "time" || name == "caused") {
        return stall_kinds_.empty() ? column("samples") : sum_over_kinds(name == "time" ? stall_prefix : caused_prefix);
    }
    // The states of a warp are exhaustive, so one that a profiler does not have takes none of the time.
    if (name.starts_with(stall_prefix) && !stall_kinds_.empty()) {
        return 0.0;
    }
    if (name.starts_with(caused_prefix) && !stall_kinds_.empty()) {
        return caused(name.substr(caused_prefix.size()));
    }
    if (name == "launch" || name == "warp_threads" || name.starts_with(launch_prefix)) {
        const Operand figure = of_launch_(name.substr(name.starts_with(launch_prefix) ? launch_prefix.size() : 0));
        if (!figure.column || figure.column.is_text()) {
            return figure.scalar ? figure : Operand();
        }
        return keep(each_site([&](const Body& body, Site) { return figure.column.number(body.first_row); }));
    }
    const auto* const label = std::ranges::find(labels, name, &Label::name);
    if (label == labels.end() || !known_.has(label->witness)) {
        return {};
    }
    ColumnBuilder& empty = kept_.emplace_back(Field{std::string(name), label->type});
    empty.resize(members_.back().last);
    return empty.view();
}

Operand SiteScope::executions() {
    if (!known_.has("runs")) {
        return {};
    }
    Cells cells;
    for (const Member& member : members_) {
        const Cells own = fitted_executions(*bodies_, bodies_->all[member.body]);
        cells.insert(cells.end(), own.begin(), own.end());
    }
    return keep(std::move(cells));
}

Operand SiteScope::caused(std::string_view kind) {
    const Operand stall = column(std::string(stall_prefix).append(kind));
    if (!stall.column) {
        return stall;
    }
    Cells cells(stall.column.size());
    for (std::size_t row = 0; row < cells.size(); ++row) {
        cells[row] = std::fmax(stall.column.number(row), 0);
    }
    for (const Member& member : members_) {
        for (const Dependency& wait : bodies_->all[member.body].dependencies) {
            if (wait.kind == kind) {
                double& left = cells[member.first + wait.waiter];
                const double moved = std::min(wait.weight, left);
                left -= moved;
                cells[member.first + wait.producer] += moved;
            }
        }
    }
    return keep(std::move(cells));
}

Operand SiteScope::sum_over_kinds(std::string_view prefix) {
    Cells cells(members_.back().last);
    for (const std::string& kind : stall_kinds_) {
        const Column part = column(std::string(prefix).append(kind)).column;
        for (std::size_t row = 0; row < cells.size(); ++row) {
            cells[row] += std::fmax(part.number(row), 0);
        }
    }
    return keep(std::move(cells));
}

Operand SiteScope::product(std::string_view left, std::string_view right) {
    const std::array factors{column(left), column(right)};
    if (!std::ranges::all_of(factors, [](const Operand& factor) { return factor.column || factor.scalar; })) {
        return {};
    }
    Cells cells(members_.back().last);
    for (std::size_t row = 0; row < cells.size(); ++row) {
        cells[row] = FormulaScope::number(factors[0], row) * FormulaScope::number(factors[1], row);
    }
    return keep(std::move(cells));
}

std::deque<SiteScope> site_scopes(const Bodies& bodies, const TextMap<Formula>& terms,
                                  const Expression::Lookup& of_launch) {
    std::vector<std::pair<KnownColumns, std::vector<std::size_t>>> groups;
    std::unordered_map<std::optional<std::int64_t>, std::set<std::string_view>> known_of_code;
    for (std::size_t at = 0; at < bodies.all.size(); ++at) {
        const Body& body = bodies.all[at];
        const auto [in_code, is_new] = known_of_code.try_emplace(body.code);
        if (is_new) {
            in_code->second = columns_with_values(bodies.code, body, &Site::code);
        }
        KnownColumns known{in_code->second, {}};
        if (body.is_measured) {
            known.measured = columns_with_values(bodies.instructions, body, &Site::measured);
        }
        const auto same = std::ranges::find_if(groups, [&](const auto& group) { return group.first == known; });
        (same != groups.end() ? *same : groups.emplace_back(std::move(known), std::vector<std::size_t>()))
            .second.push_back(at);
    }
    std::deque<SiteScope> scopes;
    for (auto& [known, members] : groups) {
        scopes.emplace_back(bodies, std::move(known), members, terms, of_launch);
    }
    return scopes;
}

} // namespace stallscope::diagnose
