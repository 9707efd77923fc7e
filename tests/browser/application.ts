// A constructed application trace. No figure in it was measured.
import { Results, times, type Row } from "./results";

const stepLength = 10_000_000;

/** In each step of 10 ms a rank computes for 6 ms in `kernels` kernels, and then waits 4 ms for its input. */
export function application(ranks: number, steps: number, kernels: number): Results {
    const eachStep = (make: (rank: number, step: number, start: number) => Row[string][][]) =>
        times(ranks, (rank) => times(steps, (step) => make(rank, step, step * stepLength))).flat(2);
    const length = 6_000_000 / kernels;
    const when = ["process_rank int64", "start_ns int64 ns", "duration_ns int64 ns"];
    const spans = eachStep((rank, _, start) => [
        [rank, start, stepLength, "thread 1", "range", "train_step"],
        [rank, start + 6_000_000, 4_000_000, "thread 1", "operator", "next(loader)"],
        ...times(kernels, (at) => [rank, start + at * length, length, "stream 7", "kernel", `gemm_${at % 5}`]),
    ]);
    const gaps = eachStep((rank, step, start) => [
        [rank, start + 6_000_000, 3_000_000 + Number(step === 1) * 1_000_000, "input-wait", "next(loader)"],
    ]);
    const keys = { start: "start_ns", duration: "duration_ns", group: "process_rank" };
    const findings = ["launch int64", "scope", "rank int64", "cause", "speedup double x", "speedup_low double x"];
    return new Results()
        .table("spans", [...when, "track", "kind", "name"], spans)
        .table("gaps", [...when, "cause", "detail"], gaps)
        .table(
            "steps",
            [...when, "name"],
            eachStep((rank, step, start) => [[rank, start, stepLength, `step ${step}`]]),
        )
        .table(
            "findings",
            [...findings, "speedup_high double x", "process_rank int64", "function", "evidence"],
            [
                [null, "run", 2, "straggler", 1.05, 1.01, 1.08, 1, null, "Rank 1 comes last."],
                [null, "run", 1, "input-wait", 1.67, 1.5, 1.7, null, "next(loader)", "The GPU idles."],
            ],
        )
        .view("findings", "findings", "Findings", { scope: "launch", order: 10 })
        .view("timeline", "spans", "Timeline", {
            ...keys,
            titles: { process_rank: "rank" },
            track: "track",
            category: "kind",
            label: "name",
            gaps: { ...keys, table: "gaps", label: "cause", detail: "detail" },
            steps: { ...keys, table: "steps", label: "name" },
        });
}
