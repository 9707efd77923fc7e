// Tables in the page: columns, lists of rows, and the few ways in which views arrange them.
import type { Cell, ColumnData, Slice } from "./report";

export type Rows = readonly number[];

/** A column that the table lacks has only absent cells. */
export class Column {
    readonly name: string;
    readonly unit: string;
    readonly basis: string;
    readonly isText: boolean;

    constructor(readonly data: ColumnData) {
        ({ name: this.name, unit: this.unit, basis: this.basis } = data);
        this.isText = data.words !== null;
    }

    get exists(): boolean {
        return this !== noColumn;
    }

    cell(row: number): Cell {
        const cell = this.data.cells[row] ?? null;
        return cell !== null && this.data.words ? (this.data.words[cell as number] ?? null) : cell;
    }

    has(row: number): boolean {
        return this.cell(row) !== null;
    }

    /** NaN if absent or text. */
    number(row: number): number {
        return this.isText ? NaN : Number(this.cell(row) ?? NaN);
    }

    /** Empty if absent. */
    text(row: number): string {
        return String(this.cell(row) ?? "");
    }

    /** A long name's short form, or else the text. */
    brief(row: number): string {
        return this.data.brief?.[this.data.cells[row] as number] ?? this.text(row);
    }
}

const noColumn = new Column({ name: "", unit: "", basis: "", words: null, cells: [] });

export class Frame {
    readonly columns: Column[];
    private readonly byName: Map<string, Column>;

    constructor(columns: ColumnData[]) {
        this.columns = columns.map((data) => new Column(data));
        this.byName = new Map(this.columns.map((column) => [column.name, column]));
    }

    column(name: string | undefined): Column {
        return (name === undefined ? undefined : this.byName.get(name)) ?? noColumn;
    }

    /** Those of the named columns that exist. */
    pick(names: readonly string[] = []): Column[] {
        return names.map((name) => this.column(name)).filter((column) => column.exists);
    }
}

export interface Part {
    frame: Frame;
    rows: Rows;
    /** Before thinning. */
    total: number;
}

export function range(count: number, first = 0): number[] {
    return Array.from({ length: count }, (_, index) => first + index);
}

const noSlice: Slice = { scope: "run", parts: [], columns: [] };

/** The rows of the chosen launch, kernel or input, whichever the slice is divided by. */
export function partOf(slice = noSlice, focus = { launch: "", kernel: "", input: "" }): Part {
    const frame = new Frame(slice.columns);
    const input = slice.scope === "kernel" ? frame.column("input") : noColumn;
    let first = 0;
    for (const { key, count, total } of slice.parts) {
        if (slice.scope === "run" || key === focus[slice.scope]) {
            const rows = range(count, first).filter((row) => !input.has(row) || input.text(row) === focus.input);
            return { frame, rows, total: total === count ? rows.length : total };
        }
        first += count;
    }
    return { frame, rows: [], total: 0 };
}

/** In order of first appearance. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
    const groups = new Map<Key, Item[]>();
    for (const item of items) {
        const key = keyOf(item);
        const group = groups.get(key);
        if (group) {
            group.push(item);
        } else {
            groups.set(key, [item]);
        }
    }
    return groups;
}

export function groupRows(rows: Rows, by: Column): Map<string, number[]> {
    return groupBy(rows, (row) => by.text(row));
}

const naturally = new Intl.Collator("en", { numeric: true });

/** Absent cells go last either way. */
export function sortRows(rows: Rows, by: Column, descending = false): number[] {
    const compare = by.isText
        ? (a: number, b: number) => naturally.compare(by.text(a), by.text(b))
        : (a: number, b: number) => by.number(a) - by.number(b) || 0;
    const present = rows.filter((row) => by.has(row)).sort(descending ? (a, b) => compare(b, a) : compare);
    return present.concat(rows.filter((row) => !by.has(row)));
}

/** The least and the greatest of the finite values; [0, 0] if there are none. */
export function extent(values: Iterable<number>): [number, number] {
    let [low, high] = [Infinity, -Infinity];
    for (const value of values) {
        if (Number.isFinite(value)) {
            low = Math.min(low, value);
            high = Math.max(high, value);
        }
    }
    return low <= high ? [low, high] : [0, 0];
}

export function numbers(rows: Rows, column: Column): number[] {
    return rows.map((row) => column.number(row));
}

export function largestSize(rows: Rows, column: Column): number {
    return extent(numbers(rows, column).map(Math.abs))[1];
}
