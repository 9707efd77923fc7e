// The tables that all plugins share. The host's checks, the typed builders and docs/tables.md all follow from this:
// after a change, run `./dev schema`.
#pragma once

#include <stallscope/schema/terms.hpp>

namespace stallscope::schema {
namespace columns {

inline constexpr ColumnInfo launch = whole("launch").core();
inline constexpr ColumnInfo input = text("input").core();
inline constexpr ColumnInfo kernel = text("kernel").core();
inline constexpr ColumnInfo file = text("file").core();
inline constexpr ColumnInfo line = whole("line", "id").core();

inline constexpr std::array launches{
    whole("launch", "", "from 0, in input order").core(),
    text("input").core(),
    text("kernel").defining(),
    text("device").core(),
    text("arch").core(),
    real("duration_ns", "ns").defining(),
    real("cycles", "cycle").core(),
    text("grid"),
    text("block"),
    real("blocks"),
    text("process"),
    whole("process_id", "id"),
    whole("process_rank", "id"),
    whole("gpu", "id"),
    whole("run", "id", "where runs are compared or were joined; `kernels` and `savings` keep them apart"),
    whole("invocations", "", "how many launches the row averages"),
    real("min_ns", "ns", "of those"),
    real("max_ns", "ns"),
    real("stddev_ns", "ns"),
    whole("code", "", "its rows in `code`"),
    whole("lanes", "", "elements that a CPU loop's widest instruction handles"),
    flag("debug_build"),
    flag("failed", "the measurement did"),
    flag("unfinished", "the capture stops early, in or after this launch"),
};

inline constexpr std::array counters{
    launch.defining(),
};

inline constexpr std::array quantities{
    launch.defining(),
};

inline constexpr std::array tree{
    launch,
    text("node", "unique within its launch").defining(),
    text("parent", "absent at a root").core(),
    text("label").core(),
    real("value", "", "a share is 0 to 1").defining(),
    text("unit").core(),
    text("basis").core(),
    text("detail", "a line of further figures").core(),
    text("role", "`figure`, `line` or `advice`; absent for an ordinary node").core(),
};

inline constexpr std::array findings{
    launch,
    input,
    kernel,
    text("scope", "`launch`, `kernel` or `run`"),
    whole("rank", "", "from 1").core(),
    text("cause").defining(),
    real("speedup", "x").core(),
    real("speedup_low", "x"),
    real("speedup_high", "x"),
    file,
    line,
    whole("address", "address"),
    text("instruction"),
    text("source", "the line's text"),
    text("function"),
    whole("process_rank", "id", "of a straggler"),
    text("evidence").core(),
    text("advice").core(),
    text("explanation"),
};

inline constexpr std::array suspects{
    launch,
    text("scope"),
    text("cause").defining(),
    real("speedup", "x").core(),
    real("speedup_low", "x"),
    real("speedup_high", "x"),
    file,
    line,
    text("function"),
    whole("process_rank", "id"),
    text("evidence").core(),
    text("advice").core(),
    text("explanation").core(),
};

inline constexpr std::array blame{
    launch, text("cause").defining(), file, line, real("weight").defining(), text("note").core(),
};

inline constexpr std::array lines{
    launch, input, kernel, file.defining(), line.defining(),
};

inline constexpr std::array code{
    whole("code").defining(),
    whole("address", "address").defining(),
    text("text"),
    text("file"),
    whole("line", "id"),
    text("kind"),
    text("space"),
    whole("bytes", "byte", "for each thread"),
    whole("loop"),
    whole("depth"),
};

inline constexpr std::array instructions{
    launch,
    whole("code_object", "id"),
    whole("address", "address").defining(),
    text("text"),
    whole("hits", "", "executions").defining(),
    real("threads"),
    real("transactions"),
    real("needed"),
    real("samples"),
    whole("latency", "cycle"),
    whole("stall", "cycle"),
    whole("idle", "cycle"),
    text("file"),
    whole("line", "id"),
};

inline constexpr std::array dependencies{
    launch, whole("waiter").defining(), whole("producer").defining(), real("weight"), text("basis"),
};

inline constexpr std::array metrics{
    launch,
    input,
    kernel,
    whole("table_id", "id"),
    text("table_title"),
    text("metric_id").defining(),
    text("metric").defining(),
    text("column"),
    real("value"),
    text("unit"),
};

inline constexpr std::array variables{
    input,
    text("name").defining(),
    text("kind").defining(),
    whole("rows").defining(),
    whole("samples"),
    real("sum"),
    real("max"),
};

inline constexpr std::array regions{
    launch,
    input,
    text("cpu").defining(),
    text("options"),
    text("region").defining(),
    whole("instructions"),
    whole("cycles"),
    whole("uops"),
    whole("dispatch_width"),
    real("ipc"),
    real("uops_per_cycle"),
    real("block_rthroughput"),
};

inline constexpr std::array spans{
    input,
    whole("process_rank", "id"),
    whole("span").defining(),
    whole("parent"),
    whole("gpu", "id", "absent on the host"),
    text("track").defining(),
    text("kind"),
    text("name"),
    real("start_ns", "ns", "from the run's origin"),
    real("duration_ns", "ns"),
    whole("correlation", "id"),
    real("bytes", "byte"),
    text("detail"),
    text("source"),
};

inline constexpr std::array steps{
    input,
    whole("process_rank", "id"),
    whole("gpu", "id"),
    whole("step", "id").defining(),
    real("start_ns", "ns"),
    real("duration_ns", "ns").defining(),
    flag("steady", "0 while warming up"),
};

inline constexpr std::array activity{
    input,
    whole("process_rank", "id"),
    whole("gpu", "id"),
    whole("kernels"),
    real("span_ns", "ns").defining(),
    real("busy_ns", "ns").defining(),
    real("idle_ns", "ns"),
    real("compute_ns", "ns"),
    real("exposed_comm_ns", "ns"),
    real("exposed_copy_ns", "ns"),
};

inline constexpr std::array kernels{
    kernel.defining(),
    whole("launches").defining(),
    real("total", "", "in nanoseconds, or cycles where there are no times"),
    real("share", "share"),
    real("median"),
    real("min"),
    real("max"),
    whole("launch", "",
          "the one that reports show: the median one, unless launches over four times as long take most of the time"),
    text("cause", "of its first finding"),
    real("speedup", "x"),
    real("all_fixes", "x"),
    real("all_fixes_low", "x"),
    real("all_fixes_high", "x"),
};

inline constexpr std::array savings{
    whole("rank"),
    kernel,
    text("cause").defining(),
    whole("launches"),
    real("saved", "", "the sum of time × (1 − 1/speedup)").defining(),
    real("share", "share", "of the run"),
    launch,
    file,
    line,
};

inline constexpr std::array inputs{
    input.defining(),
    real("total").defining(),
};

inline constexpr std::array input_spread{
    kernel,
    whole("inputs").defining(),
    real("min", "", "of its total in each"),
    real("median"),
    real("max"),
    real("imbalance", "x", "max over median"),
    text("fastest"),
    text("slowest"),
};

inline constexpr std::array changes{
    kernel,      text("metric").defining(),           real("base").defining(),
    real("new"), real("ratio", "x", "new over base"), text("verdict"),
};

inline constexpr std::array shifts{
    kernel,
    text("metric").defining(),
    text("input", "the first with the change"),
    real("ratio", "x").defining(),
    text("verdict"),
};

inline constexpr std::array diagnostics{
    text("severity", "`note`, `warning` or `error`").defining(),
    input,
    text("place"),
    text("message").defining(),
};

} // namespace columns

inline constexpr std::array tables{
    TableInfo{.name = "launches", .row = "kernel launch", .columns = columns::launches, .key = "code", .main = 6},
    TableInfo{"counters", "launch", columns::counters, "each counter under the vendor's name, in base units"},
    TableInfo{.name = "tree", .row = "top-down node", .columns = columns::tree, .main = 1},
    TableInfo{.name = "findings", .row = "cause found", .columns = columns::findings, .labelled = true},
    TableInfo{.name = "lines",
              .row = "source line of a launch",
              .columns = columns::lines,
              .others = "the profiler's figures",
              .labelled = true},
    TableInfo{"kernels", "kernel, the costliest first", columns::kernels},
    TableInfo{"savings", "kernel and cause", columns::savings},
    TableInfo{"inputs", "input", columns::inputs},
    TableInfo{"input_spread", "kernel of several inputs", columns::input_spread},
    TableInfo{"quantities", "launch", columns::quantities, "what the counters say, in the rules' terms"},
    TableInfo{.name = "code",
              .row = "instruction of a kernel",
              .columns = columns::code,
              .others = "what the code alone shows",
              .key = "code"},
    TableInfo{.name = "instructions",
              .row = "instruction of a launch",
              .columns = columns::instructions,
              .others = "`stall_KIND`",
              .main = 3},
    TableInfo{"dependencies", "waiter and producer", columns::dependencies},
    TableInfo{"suspects", "cause that an analyzer found by itself", columns::suspects},
    TableInfo{"blame", "line that is guilty of a cause", columns::blame},
    TableInfo{.name = "metrics", .row = "cell of a panel", .columns = columns::metrics, .labelled = true, .main = 2},
    TableInfo{.name = "variables", .row = "variable of a simulator's log", .columns = columns::variables, .main = 4},
    TableInfo{
        .name = "regions", .row = "modelled loop, CPU and set of options", .columns = columns::regions, .main = 5},
    TableInfo{"spans", "interval on a thread or stream", columns::spans},
    TableInfo{"steps", "step of an application, process and GPU", columns::steps},
    TableInfo{"activity", "process and GPU of an application trace", columns::activity},
    TableInfo{"changes", "figure that `diff` compared", columns::changes},
    TableInfo{"shifts", "lasting step or creep that `trend` found", columns::shifts},
    TableInfo{"diagnostics", "thing skipped or missing", columns::diagnostics},
};

} // namespace stallscope::schema
