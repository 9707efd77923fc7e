// Constructed results with every kind of view. No figure in them was measured.
import { Results, times } from "./results";

const perLaunch = { scope: "launch" };
const overTime = { section: "Over time", x_group: "cycles" };
const eachLaunch = <Item>(make: (launch: number) => Item[]) => [0, 1, 2, 3].flatMap(make);

function addKernels(results: Results, rows: [kernel: string, total: number, launch: number][]): Results {
    return results
        .table("kernels", ["kernel", "total double ns", "launch int64"], rows)
        .view("table", "kernels", "Kernels", { order: 5, columns: ["kernel", "total"], bars: ["total"] });
}

function addLaunches(results: Results, kernel: string): void {
    results.table(
        "launches",
        ["launch int64", "input", "kernel", "device", "duration_ns double ns measured"],
        [
            [0, "a.prof", "scale(float*)", "Acme 1", 1500],
            [1, "a.prof", kernel, "Acme 1", 13_320_000],
            [2, "b.prof", "reduce(float*)", "Acme 2", 420_000],
            [3, "b.prof", "scale(float*)", "Acme 2", 1700],
        ],
    );
    addKernels(results, [
        [kernel, 13_320_000, 1],
        ["reduce(float*)", 420_000, 2],
        ["scale(float*)", 3200, 0],
    ]);
    results.table(
        "findings",
        [
            "launch int64",
            "input",
            "kernel",
            "rank int64",
            "cause",
            "speedup double x derived",
            "file",
            "line int64",
        ].concat(["evidence", "advice", "explanation"]),
        [
            [1, "a.prof", kernel, 1, "uncoalesced-access", 4, "src/k.cu", 150, kernel, "Swap the indices.", "a\nb"],
            [1, "a.prof", kernel, 2, "divergence", null, "other.cu", 3, "Half of the threads idle.", "Sort the work."],
            [2, "b.prof", "reduce(float*)", 1, "barrier-wait", 1.25, "src/k.cu", 7, "Warps wait.", "Use shuffles."],
        ],
    );
    results.view("findings", "findings", "Findings", { ...perLaunch, order: 10 });
    results.table(
        "busy",
        ["launch int64", "resource", "share double share derived"],
        eachLaunch((launch) => [kernel, "L2", "DRAM"].map((name, at) => [launch, name, (launch + 1) / (5 + at)])),
    );
    results.view("bars", "busy", "Busy share", {
        ...perLaunch,
        label: "resource",
        values: ["share"],
        max: 1,
        order: 20,
    });
}

function addCode(results: Results, kernel: string): void {
    const heat = (line: number) => (line === 40 ? 900 : line === 150 ? 300 : line % 7);
    const text = (line: number) => (line === 41 ? kernel : `    out[${line}] = 2.0f * in[i]; // line ${line}`);
    results.table(
        "source",
        ["launch int64", "file", "line int64", "text", "samples int64 - measured"],
        [1, 2].flatMap((launch) => times(200, (at) => [launch, "src/k.cu", at + 1, text(at + 1), heat(at + 1)])),
    );
    const listing = { ...perLaunch, section: "Code", text: "text", heat: "samples", file: "file", line: "line" };
    results.view("listing", "source", "Source", listing);
    results.table(
        "isa",
        ["launch int64", "address int64 address", "file", "line int64", "text", "samples int64", "hits int64"],
        times(400, (at) => [
            1,
            16 * at,
            "src/k.cu",
            1 + (at >> 1),
            `LD R${at % 9}, [R2+0x10]`,
            heat(1 + (at >> 1)) >> 1,
            64,
        ]),
    );
    results.table(
        "waits",
        ["launch int64", "wait int64 address", "load int64 address", "cycles double"],
        [[1, 16 * 298, 32, 512]],
    );
    results.view("table", "waits", "Waits", { ...perLaunch, section: "Code" });
    const links = { table: "waits", from: "wait", to: "load", value: "cycles" };
    results.view("listing", "isa", "ISA", { ...listing, address: "address", id: "address", columns: ["hits"], links });
    results.table(
        "tree",
        ["launch int64", "node", "parent", "label", "value double", "unit", "basis", "detail", "role"],
        [
            [1, "root", null, "No issue", 0.8, "share", "measured", "of all cycles"],
            [1, "memory", "root", "Memory", 0.6, "share", "derived"],
            [1, "latency", "memory", "Latency", 450, "cycle", "assumed", null, "figure"],
            [1, "line", "memory", kernel, 0.4, "share", "measured", null, "line"],
            [1, "advice", "memory", "Load four words at once.", null, null, null, null, "advice"],
            [1, "other", "root", "Other", 0.2, "share", "derived"],
            ...times(20, (at) => [1, `other${at}`, "other", `Reason ${at}`, 0.01, "share", "derived"]),
        ],
    );
    results.view("tree", "tree", "Stall tree", { ...perLaunch, section: "Stalls" });
}

function addMemory(results: Results, kernel: string): void {
    const memory = { ...perLaunch, section: "Memory" };
    results.table(
        "traffic",
        ["launch int64", "from", "to", "label", "value double", "unit", "busy double share"],
        [
            [1, "Kernel", "L1", "loads", 4096, "inst", 0.3],
            [1, "Kernel", "Shared", kernel, 0, "inst"],
            [1, "L1", "L2", "write", 2e6, "byte", 0.6],
            [1, "L2", "L1", "read", 64e6, "byte", 0.9],
            [1, "Kernel", "L2", "atomics", 12, "inst"],
            [1, "L2", "DRAM", "write", 1e6, "byte", 0.1],
            [1, "DRAM", "L2", "read", 3e6, "byte", 0.2],
            [1, "L2", null, "hit rate", 0.875, "share"],
        ],
    );
    const arrows = { from: "from", to: "to", label: "label", value: "value", unit: "unit", busy: "busy" };
    results.view("flow", "traffic", "Memory chart", { ...memory, ...arrows });
    results.table("roofline", ["launch int64", "name", "x double op/byte", "y double op/s"], [[1, kernel, 0.25, 2e11]]);
    results.table(
        "ceilings",
        ["launch int64", "label", "kind", "value double", "basis"],
        [
            [1, "DRAM", "bandwidth", 3e12, "derived"],
            [1, "L2", "bandwidth", 5e12, "assumed"],
            [1, "FP32", "compute", 6e13, "derived"],
            [1, "FP64", "compute", 3e13, "derived"],
        ],
    );
    results.view("roofline", "roofline", "Roofline", {
        ...memory,
        x: "x",
        y: "y",
        label: "name",
        ceilings: "ceilings",
    });
    results.table(
        "points",
        ["size double byte", "time double ns", "kind"],
        times(60, (at) => [1.3 ** at, 900 + 1.25 ** at * (1 + (at % 2)), at % 2 ? "cold" : kernel]),
    );
    const axes = { x: "size", y: "time", series: "kind", log_x: true, log_y: true };
    results.view("scatter", "points", "Time by size", { section: "Memory", ...axes });
}

function addSeries(results: Results, kernel: string): void {
    results.table(
        "samples",
        ["cycle int64", "ipc double", "read double byte/s"],
        times(201, (at) => [100 * at, 2 + Math.sin(at / 9), 1e9 * (at % 50)]),
    );
    results.table("starts", ["cycle int64", "kernel"], [[5000, kernel]]);
    const marks = { table: "starts", x: "cycle", label: "kernel" };
    results.view("lines", "samples", "IPC", { ...overTime, x: "cycle", values: ["ipc", "read"], marks });
    const states = [kernel, "issue", "wait"];
    results.table(
        "states",
        ["cycle int64", "state", "warps double"],
        times(300, (at) => [200 * Math.floor(at / 3), states[at % 3] ?? "", 1 + (at % 3) + (at % 7)]),
    );
    results.view("stacked", "states", "Warps", { ...overTime, x: "cycle", values: ["warps"], series: "state" });
    results.view("stacked", "states", "Mix", { name: "mix", x: "state", values: ["warps"], where: { cycle: 0 } });
    results.table(
        "cores",
        ["cycle int64", "core int64", "load double share"],
        times(800, (at) => [200 * (at >> 3), at % 8, ((at >> 3) * (1 + (at % 8))) / 800]),
    );
    results.view("heatmap", "cores", "Load of each core", { ...overTime, x: "cycle", y: "core", value: "load" });
    results.table(
        "spans",
        ["wave", "start int64 cycle", "end int64 cycle", "state"],
        times(60, (at) => [
            `wave ${at % 3}`,
            1000 * Math.floor(at / 3),
            1000 * Math.floor(at / 3) + 900,
            states[at % 4] ?? "idle",
        ]),
    );
    const spans = { track: "wave", start: "start", end: "end", category: "state", label: "state" };
    results.view("timeline", "spans", "Waves", { ...overTime, ...spans });
}

function addPanels(results: Results): void {
    const metrics = (input: string, scale: number) =>
        ["Cache", "Waves"].flatMap((panel) =>
            times(30, (at) => [input, panel, `metric ${at >> 1}`, at % 2 ? "Max" : "Avg", scale * (at + 0.125)]),
        );
    results.table(
        "metrics",
        ["input", "panel", "metric", "column", "value double"],
        [...metrics("a.prof", 1), ...metrics("b.prof", 1000)],
    );
    const shape = { columns: ["metric"], pivot: { column: "column", value: "value" }, split: "panel", decimals: 3 };
    results.view("table", "metrics", "Panel", { scope: "input", section: "Panels", note: "Per wave.", ...shape });
}

/** `kernel` is the busiest kernel's name. It is also used wherever else users' text can appear. */
export function everyKind(kernel = "transpose(float*, int)"): Results {
    const results = new Results();
    addLaunches(results, kernel);
    addCode(results, kernel);
    addMemory(results, kernel);
    addSeries(results, kernel);
    addPanels(results);
    return results.table(
        "diagnostics",
        ["severity", "input", "place", "message"],
        [["warning", "a.prof", "a.prof:3", `No counters for ${kernel}`]],
    );
}

/** Launches of 500 kernels, each with a finding, a tree and 50 counters. */
export function manyLaunches(count: number): Results {
    const kernel = (launch: number) => `void step<${launch % 500}, float>(float const*, float*, int, Layout<3>)`;
    const counters = times(50, (at) => `counter_${at} double`);
    const sentence = (launch: number) =>
        `Launch ${launch} touches ${1 + (launch % 31)} sectors where it needs 4. `.repeat(3);
    return new Results()
        .table(
            "launches",
            ["launch int64", "input", "kernel", "device", "duration_ns double ns"],
            times(count, (at) => [at, "many.prof", kernel(at), "Acme 1", 1000 + ((at * 7919) % 100003)]),
        )
        .table(
            "counters",
            ["launch int64", ...counters],
            times(count, (at) => [at, ...times(50, (i) => at / (i + 3))]),
        )
        .table(
            "findings",
            ["launch int64", "rank int64", "cause", "speedup double x", "evidence", "advice"],
            times(count, (at) => [at, 1, "uncoalesced-access", 1 + (at % 97) / 50, sentence(at), "Swap the indices."]),
        )
        .table(
            "tree",
            ["launch int64", "node", "parent", "label", "value double share"],
            times(20 * count, (at) => [
                Math.floor(at / 20),
                `n${at % 20}`,
                at % 20 ? "n0" : null,
                `Reason ${at % 20}`,
                1 / (1 + (at % 23)),
            ]),
        )
        .view("findings", "findings", "Findings", { ...perLaunch, order: 10 })
        .view("tree", "tree", "Stall tree", perLaunch);
}

export function longListing(count: number): Results {
    return new Results()
        .table(
            "isa",
            ["address int64 address", "file", "line int64", "text", "samples int64"],
            times(count, (at) => [16 * at, "k.cu", 1 + (at >> 3), `FMA R${at % 200}, R${at % 13}, 0x${at}`, at % 1009]),
        )
        .view("listing", "isa", "ISA", {
            text: "text",
            heat: "samples",
            file: "file",
            line: "line",
            address: "address",
        });
}

/** A wave between -1 and 1, with one spike to 50 a third of the way along. */
export function longSeries(count: number): Results {
    const value = (at: number) => (at === Math.floor(count / 3) ? 50 : Math.sin(at / 5000) * Math.cos(at));
    return new Results()
        .table(
            "samples",
            ["cycle int64", "ipc double"],
            times(count, (at) => [at, value(at)]),
        )
        .view("lines", "samples", "IPC", { x: "cycle", values: ["ipc"] });
}
