// The data that the reporter embeds in the page.

/** A view, as docs/views.md describes it. `where` and `sort` have been applied already. */
export interface Spec {
    name: string;
    kind: string;
    table: string;
    title: string;
    section?: string;
    note?: string;
    order?: number;
    limit?: number;
    titles?: Record<string, string>;
    split?: string;
    unit?: string;
    columns?: string[];
    bars?: string[];
    decimals?: number;
    pivot?: { column: string; value: string };
    label?: string;
    values?: string[];
    value?: string;
    series?: string;
    max?: number;
    x?: string;
    y?: string;
    x_title?: string;
    y_title?: string;
    x_group?: string;
    log_x?: boolean;
    log_y?: boolean;
    marks?: { x: string; label?: string };
    track?: string;
    start?: string;
    end?: string;
    category?: string;
    text?: string;
    heat?: string;
    file?: string;
    line?: string;
    address?: string;
    id?: string;
    links?: { from: string; to: string; value?: string };
    from?: string;
    to?: string;
    busy?: string;
}

export type Scope = "run" | "launch" | "input";

/** Among numbers, a string is shown as it is: such as an integer with too many digits for a number. */
export type Cell = number | string | null;

export interface ColumnData {
    name: string;
    unit: string;
    basis: string;
    /** Of a text column, whose cells are positions in this list. */
    words: string[] | null;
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

export interface View {
    spec: Spec;
    rows: Slice;
    /** The table of `marks`, `ceilings` or `links`. */
    side: Slice;
}

export interface Report {
    run: {
        version: string;
        kernels: Slice;
        launches: Slice;
        diagnostics: Slice;
        /** The launches and inputs whose own views are embedded. */
        details: Record<"launch" | "input", string[]>;
        /** How many others have views that were left out. */
        omitted: Record<"launch" | "input", number>;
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
