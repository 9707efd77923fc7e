// What the report says about the run as a whole: its kernels, launches and inputs.
import { formatValue } from "./format";
import { groupBy, partOf, type Part } from "./frame";
import type { Report } from "./report";

export interface Launch {
    key: string;
    kernel: string;
    input: string;
    device: string;
    /** In time, or in cycles where there is no time. */
    length: string;
}

/** The launch and the input on show; empty where there is none. */
export interface Focus {
    launch: string;
    input: string;
    kernel: string;
}

function readLaunches({ frame, rows }: Part): Launch[] {
    const text = (name: string, row: number) => frame.column(name).text(row);
    const [duration, cycles] = [frame.column("duration_ns"), frame.column("cycles")];
    const length = (row: number) => {
        if (duration.has(row)) {
            return formatValue(duration.number(row), "ns");
        }
        return cycles.has(row) ? formatValue(cycles.number(row), "cycles") : "";
    };
    return rows.map((row) => ({
        key: text("launch", row),
        kernel: text("kernel", row),
        input: text("input", row),
        device: text("device", row) || text("arch", row),
        length: length(row),
    }));
}

export class Run {
    readonly launches: Map<string, Launch>;
    readonly launchesOf: Map<string, Launch[]>;
    /** The launch that stands for each kernel, the busiest kernel first. */
    readonly representatives: Map<string, string>;
    readonly inputs: string[];
    readonly details: Report["run"]["details"];
    readonly omitted: Report["run"]["omitted"];

    constructor({ run }: Report) {
        const launches = readLaunches(partOf(run.launches));
        const { frame, rows } = partOf(run.kernels);
        this.details = run.details;
        this.omitted = run.omitted;
        this.launches = new Map(launches.map((launch) => [launch.key, launch]));
        this.launchesOf = groupBy(launches, (launch) => launch.kernel);
        this.representatives = new Map(
            rows.map((row) => [frame.column("kernel").text(row), frame.column("launch").text(row)]),
        );
        // A kernel that the run did not rank is represented by its first launch with details, or else its first.
        const detailed = launches.filter(({ key }) => run.details.launch.includes(key));
        for (const { kernel, key } of [...detailed, ...launches]) {
            this.representatives.set(kernel, this.representatives.get(kernel) || key);
        }
        this.inputs = [...new Set([...launches.map((launch) => launch.input), ...run.details.input])].filter(Boolean);
    }

    /** Completes what the reader asked for, and replaces what the run does not have. */
    focus(wanted: Partial<Focus>): Focus {
        const input = this.inputs.find((name) => name === wanted.input);
        const launch = this.knows(wanted.launch) ? wanted.launch : this.firstLaunch(input);
        const known = this.launches.get(launch);
        return { launch, input: known?.input || input || (this.inputs[0] ?? ""), kernel: known?.kernel ?? "" };
    }

    private knows(launch: string | undefined): launch is string {
        return launch !== undefined && (this.launches.has(launch) || this.details.launch.includes(launch));
    }

    private firstLaunch(input: string | undefined): string {
        const candidates = [...this.representatives.values(), ...this.details.launch, ...this.launches.keys()];
        const isInInput = (key: string) => input === undefined || this.launches.get(key)?.input === input;
        return candidates.find((key) => this.knows(key) && isInInput(key)) ?? "";
    }
}
