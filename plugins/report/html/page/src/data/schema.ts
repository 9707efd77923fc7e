// Written by `./dev schema` from sdk/include/stallscope/schema/views.hpp.

// schema: types

export type Kind =
    | "table"
    | "text"
    | "findings"
    | "bars"
    | "stacked"
    | "lines"
    | "heatmap"
    | "scatter"
    | "roofline"
    | "tree"
    | "timeline"
    | "listing"
    | "flow";

export interface ViewKeys {
    name: string;
    kind: Kind;
    table: string;
    title: string;
    scope?: "run" | "launch" | "kernel" | "input";
    section?: string;
    note?: string;
    missing?: string;
    headline?: boolean;
    order?: number;
    where?: Record<string, unknown>;
    sort?: string;
    limit?: number;
    titles?: Record<string, string>;
    split?: string;
    unit?: string;
    x_title?: string;
    y_title?: string;
    x_group?: string;
    plugin?: string;
    columns?: string[];
    bars?: string[];
    decimals?: number;
    ranges?: Record<string, string[]>;
    pivot?: {
        column: string;
        value: string;
    };
    text?: string;
    tone?: string;
    code?: boolean;
    worthwhile?: number;
    label?: string;
    values?: string[];
    series?: string;
    max?: number;
    x?: string;
    x_labels?: string;
    band?: {
        low: string;
        high: string;
    };
    points?: boolean;
    from_zero?: boolean;
    marks?: {
        table: string;
        x: string;
        label?: string;
    };
    y?: string;
    value?: string;
    log_x?: boolean;
    log_y?: boolean;
    ceilings?: string;
    track?: string;
    start?: string;
    end?: string;
    duration?: string;
    category?: string;
    group?: string;
    gaps?: {
        table: string;
        start: string;
        end?: string;
        duration?: string;
        label?: string;
        group?: string;
        detail?: string;
    };
    steps?: {
        table: string;
        start: string;
        end?: string;
        duration?: string;
        label?: string;
        group?: string;
    };
    export?: {
        table: string;
        label?: string;
        category?: string;
        columns?: string[];
    };
    heat?: string;
    file?: string;
    line?: string;
    address?: string;
    id?: string;
    links?: {
        table: string;
        from: string;
        to: string;
        value?: string;
    };
    from?: string;
    to?: string;
    busy?: string;
}

// end of schema
