// What the report says about the run as a whole: its kernels, launches and inputs.
import { formatRange, formatValue } from "./format";
import { groupBy, partOf, type Part } from "./frame";
import type { Report } from "./report";

export interface Launch {
    key: string;
    kernel: string;
    /** The kernel's short name. */
    brief: string;
    input: string;
    device: string;
    /** In time, or in cycles where there is no time. */
    length: string;
}

export interface Kernel {
    /** The one that stands for it. */
    launch: string;
    launches: number;
    /** What all its fixes together would gain; empty if nothing. */
    allFixes: string;
}

/** The launch on show, with its kernel and input; empty where there is none. */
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
        brief: frame.column("kernel").brief(row),
        input: text("input", row),
        device: text("device", row) || text("arch", row),
        length: length(row),
    }));
}

function readKernel({ frame }: Part, row: number): Kernel {
    const figure = (name: string) => frame.column(name).number(row);
    const range = formatRange(figure("all_fixes_low"), figure("all_fixes_high"), "x");
    return {
        launch: frame.column("launch").text(row),
        launches: figure("launches"),
        allFixes: figure("all_fixes") > 1 ? formatValue(figure("all_fixes"), "x") + (range && `, likely ${range}`) : "",
    };
}

export class Run {
    /** Of a very large run, the first ones and those that have details or stand for a kernel. */
    readonly launches: Map<string, Launch>;
    readonly launchesOf: Map<string, Launch[]>;
    /** The busiest first. */
    readonly kernels = new Map<string, Kernel>();
    readonly inputs: string[];
    readonly details: Report["run"]["details"];
    readonly omitted: Report["run"]["omitted"];

    constructor({ run }: Report) {
        const launches = readLaunches(partOf(run.launches));
        this.details = run.details;
        this.omitted = run.omitted;
        this.launches = new Map(launches.map((launch) => [launch.key, launch]));
        this.launchesOf = groupBy(launches, (launch) => launch.kernel);
        const ranked = partOf(run.kernels);
        // A kernel that the run did not rank is represented by its first launch with details, or else its first.
        const unranked = [...run.details.launch, ...this.launches.keys()].map((launch) => {
            return { launch, launches: NaN, allFixes: "" };
        });
        for (const kernel of [...ranked.rows.map((row) => readKernel(ranked, row)), ...unranked]) {
            const name = this.launches.get(kernel.launch)?.kernel;
            if (name !== undefined && !this.kernels.has(name)) {
                kernel.launches ||= this.launchesOf.get(name)?.length ?? 1;
                this.kernels.set(name, kernel);
            }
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

    knows(launch: string | undefined): launch is string {
        return launch !== undefined && (this.launches.has(launch) || this.details.launch.includes(launch));
    }

    /** Whether the report may have left out views of that launch, kernel or input. */
    lacksDetails(scope: keyof Focus, key: string): boolean {
        return this.omitted[scope] > 0 && key !== "" && !this.details[scope].includes(key);
    }

    private firstLaunch(input: string | undefined): string {
        const representatives = [...this.kernels.values()].map(({ launch }) => launch);
        const isInInput = (key: string) => input === undefined || this.launches.get(key)?.input === input;
        return [...representatives, ...this.details.launch, ...this.launches.keys()].find(isInInput) ?? "";
    }
}
