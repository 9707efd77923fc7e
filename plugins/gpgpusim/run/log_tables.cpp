#include "log_tables.hpp"

#include "launches.hpp"

namespace stallscope::gpgpusim {
namespace {

double greatest(const Variable& variable, const Row& row) {
    const bool has_zeros = row.values.size() < variable.present.size() && variable.definition.kind != Kind::sparse;
    double most = has_zeros ? 0 : absent_number;
    for (const double value : row.values) {
        most = std::fmax(most, value);
    }
    return most;
}

double last_value(const Row& row) {
    return !row.samples.empty() && row.samples.back() + 1 == row.end ? row.values.back() : 0;
}

std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

std::vector<const Variable*> by_name(const Log& log) {
    std::vector<const Variable*> sorted;
    sorted.reserve(log.variables.size());
    for (const Variable& variable : log.variables) {
        sorted.push_back(&variable);
    }
    std::stable_sort(sorted.begin(), sorted.end(), [](const Variable* a, const Variable* b) {
        return to_lower(a->definition.name) < to_lower(b->definition.name);
    });
    return sorted;
}

void add_variables(Context& context, const Log& log) {
    Rows variables("variables", {{"input", Type::text},
                                 {"name", Type::text},
                                 {"kind", Type::text},
                                 {"rows", Type::int64},
                                 {"samples", Type::int64},
                                 {"sum"},
                                 {"max"},
                                 {"key", Type::text},
                                 {"organisation", Type::text},
                                 {"source", Type::text},
                                 {"over_time", Type::text},
                                 {"meaning", Type::text}});
    Rows rows("variable_rows",
              {{"input", Type::text}, {"name", Type::text}, {"row", Type::text}, {"sum"}, {"max"}, {"last"}});
    for (const Variable* variable : by_name(log)) {
        const Definition& definition = variable->definition;
        double sum = 0;
        double most = absent_number;
        for (const auto& [id, row] : variable->rows) {
            const double row_sum = row.sum();
            const double row_most = greatest(*variable, row);
            sum += row_sum;
            most = std::fmax(most, row_most);
            if (definition.kind != Kind::scalar && !row.values.empty()) {
                rows.add(absent, definition.name, variable->row_name(id), row_sum, row_most, last_value(row));
            }
        }
        variables.add(absent, definition.name, name_of(definition.kind), variable->rows.size(),
                      variable->present.size(), sum, most, definition.key, name_of(definition.organisation),
                      definition.source, unless_empty(definition.over_time), unless_empty(definition.meaning));
    }
    variables.describe("compare",
                       Json::object().set("by", Json::list({"name"})).set("values", Json::list({"sum", "max"})));
    context.append(variables);
    context.append(rows);
    context.show(View("table", "variables", "variables", "Variables of the log")
                     .per_input()
                     .set("section", "Over time")
                     .set("order", 65)
                     .set("note", "--plot NAME draws any of these.")
                     .list("columns", {"name", "kind", "rows", "samples", "sum", "max", "over_time", "meaning"}));
}

/// Thread instructions since the start of the log. Empty if it does not count them.
std::vector<double> stitched_instructions(const Log& log) {
    const Variable* variable = log.find("globalinsncount");
    if (variable == nullptr || variable->rows.empty()) {
        return {};
    }
    std::vector<double> values = variable->dense(variable->rows.begin()->second, log.time.size());
    log.time.stitch(values);
    return values;
}

void add_series(Context& context, const Log& log) {
    constexpr std::size_t most_columns = 256;
    Rows series("series",
                {{"input", Type::text}, {"sample", Type::int64}, {"segment", Type::int64}, {"cycle", Type::real}});
    std::size_t sample = 0;
    for (std::size_t segment = 0; segment < log.time.segment_ends().size(); ++segment) {
        for (; sample < log.time.segment_ends()[segment]; ++sample) {
            series.add(absent, sample + 1, segment + 1, log.time.cycles()[sample]);
        }
    }
    std::vector<double> instructions = stitched_instructions(log);
    series.column({"instructions", Type::real, "", "derived"}).cells<double>() = instructions;
    log.time.differentiate(instructions);
    series.column({"ipc", Type::real, "", "derived"}).cells<double>() = instructions;
    for (const Variable& variable : log.variables) {
        const std::string& name = variable.definition.name;
        if (variable.definition.kind == Kind::scalar && series.column_count() < most_columns) {
            const bool taken = is_key_column(name) || series.view()[name];
            series.column({taken ? "log." + name : name, Type::real, "", "measured"}).cells<double>() =
                variable.dense(variable.rows.begin()->second, log.time.size());
        }
    }
    context.append(series);
}

/// The kernel of each segment, if the segments are as long as the kernels that outlast a sampling period.
std::vector<std::string> segment_kernels(const TimeAxis& time, const StandardOutput& output) {
    std::vector<std::string> kernels;
    const double period = time.size() == 0 ? 0 : time.cycles().front();
    double start = 0;
    for (const Block& block : output.blocks) {
        const double cycles = output.figure(block, "gpu_sim_cycle");
        if (cycles < period || kernels.size() == time.segment_ends().size()) {
            continue;
        }
        const double end = time.cycles()[time.segment_ends()[kernels.size()] - 1];
        if (std::abs(cycles - (end - std::exchange(start, end))) > period) {
            return {};
        }
        kernels.push_back(block.kernel);
    }
    return kernels;
}

void add_segments(Context& context, const TimeAxis& time, const StandardOutput& output) {
    Rows segments("segments",
                  {{"input", Type::text}, {"segment", Type::int64}, {"start"}, {"end"}, {"label", Type::text}});
    const std::vector<std::string> kernels = segment_kernels(time, output);
    double start = 0;
    for (std::size_t segment = 0; segment < time.segment_ends().size(); ++segment) {
        const double end = time.cycles()[time.segment_ends()[segment] - 1];
        segments.add(absent, segment + 1, std::exchange(start, end), end,
                     segment < kernels.size() ? shown_name(context, kernels[segment])
                                              : "segment " + std::to_string(segment + 1));
    }
    context.append(segments);
}

void add_cflog(Context& context, const Log& log, const Ptx* ptx) {
    std::map<std::int64_t, double> threads;
    for (const Variable& core : log.cflogs) {
        for (const auto& [id, row] : core.rows) {
            threads[id.first] += row.sum();
        }
    }
    Rows rows("cflog", {{"input", Type::text},
                        {"ptx_line", Type::int64, "id"},
                        {"threads"},
                        {"file", Type::text},
                        {"line", Type::int64, "id"}});
    for (const auto& [line, sum] : threads) {
        const Location location = ptx != nullptr ? ptx->location_of(line) : Location{};
        if (location.line == 0) {
            rows.add(absent, line, sum);
        } else {
            rows.add(absent, line, sum, ptx->file_of(location), location.line);
        }
    }
    context.append(rows);
}

} // namespace

void add_log_tables(Context& context, const Log& log, const StandardOutput& output, const Ptx* ptx) {
    add_variables(context, log);
    add_series(context, log);
    add_segments(context, log.time, output);
    add_cflog(context, log, ptx);
}

void put_log_totals(Rows& counters, const Log& log) {
    if (const std::vector<double> instructions = stitched_instructions(log); !instructions.empty()) {
        counters.put(0, {"instructions"}, instructions.back());
        counters.put(0, {"ipc"}, instructions.back() / log.time.cycles().back());
    }
    for (const Variable& variable : log.variables) {
        const Definition& definition = variable.definition;
        if (definition.kind == Kind::scalar &&
            (definition.over_time == "interval" || definition.over_time == "total")) {
            const Row& row = variable.rows.begin()->second;
            counters.put(0, {definition.name}, definition.accumulates() ? last_value(row) : row.sum());
        }
    }
}

} // namespace stallscope::gpgpusim
