// The data that the reporter embeds in the page.
import type { ViewKeys } from "./schema";

/** The keys that say where a timeline's spans, steps or gaps are. */
export type SpanKeys = Partial<Record<"start" | "end" | "duration" | "label" | "group" | "track" | "category", string>>;

/** A view, as docs/views.md describes it. `where` and `sort` have been applied already. */
export type Spec = ViewKeys;

export type Scope = "run" | "launch" | "kernel" | "input";

/** Among numbers, a string is shown as it is: such as an integer with too many digits for a number. */
export type Cell = number | string | null;

export interface ColumnData {
    name: string;
    unit: string;
    basis: string;
    /** Of a text column, whose cells are positions in this list. */
    words: string[] | null;
    /** Short names that still differ, for the words that need one, by their position. */
    brief?: Record<number, string>;
    /** Whether its type is an integer. */
    whole?: boolean;
    cells: Cell[];
}

export interface Slice {
    scope: Scope;
    /** Consecutive runs of rows, one for each launch or input. `total` counts the rows before thinning. */
    parts: { key: string; count: number; total: number }[];
    columns: ColumnData[];
}

export type SideKey = "ceilings" | "marks" | "links" | "gaps" | "steps";

export interface View {
    spec: Spec;
    /** Which rows thinning keeps, in words. */
    kept: string;
    rows: Slice;
    /** Of a timeline: each row's level in its track, and the rows that stand for several spans. */
    layout: { levels: number[]; merged: [row: number, count: number, start: number, end: number, busy: number][] };
    /** The tables that those keys name. */
    sides: Partial<Record<SideKey, Slice>>;
}

export interface Diagnostics {
    /** How many of the first rows put the figures in doubt. */
    doubts: number;
    counts: Record<"error" | "warning" | "note", number>;
    /** The gravest first; not all, if there are very many. */
    rows: Slice;
}

export interface Report {
    run: {
        version: string;
        kernels: Slice;
        launches: Slice;
        diagnostics: Diagnostics;
        /** The launches, kernels and inputs whose own views are embedded. */
        details: Record<Exclude<Scope, "run">, string[]>;
        /** How many others have views that were left out. */
        omitted: Record<Exclude<Scope, "run">, number>;
    };
    views: View[];
}

export function loadReport(): Report {
    const report = JSON.parse(document.getElementById("report")?.textContent ?? "") as Report;
    for (const { spec } of report.views) {
        for (const key of ["columns", "bars", "values"] as const) {
            spec[key] &&= [spec[key]].flat(); // a lone name stands for a list of one
        }
    }
    return report;
}
