// Which listing has a line or an instruction.
import { groupRows, partOf, type Frame } from "./frame";
import type { View } from "./report";
import type { Focus } from "./run";

/** A line of source, or with `address` an instruction. */
export interface Place {
    file: string;
    line: string;
    address?: string;
    launch?: string;
}

export interface Found extends Place {
    view: string;
    /** Empty if it was found in machine code. */
    source: string;
}

/** Whether two paths can be one file, when one of them may be relative or absent. */
export function isSameFile(a: string, b: string): boolean {
    return a === b || a === "" || b === "" || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
}

export class LineIndex {
    /** Source comes before machine code. */
    private readonly listings: View[];
    private readonly indexed = new Map<string, { frame: Frame; rowsAt: Map<string, number[]> }>();

    constructor(views: View[]) {
        this.listings = views.filter(({ spec }) => spec.kind === "listing");
        this.listings.sort((a, b) => Number(Boolean(a.spec.address)) - Number(Boolean(b.spec.address)));
    }

    find({ file, line, address }: Place, focus: Focus): Found | undefined {
        const [key, wanted] = address ? (["address", address] as const) : (["line", line] as const);
        for (const view of wanted ? this.listings : []) {
            const { spec } = view;
            const { frame, rowsAt } = this.index(view, key, focus);
            const text = (name: string | undefined, row: number) => frame.column(name).text(row);
            const rows = rowsAt.get(wanted) ?? [];
            const row = rows.find((at) => isSameFile(text(spec.file, at), file)) ?? (address ? rows[0] : undefined);
            if (row !== undefined) {
                const source = spec.address ? "" : text(spec.text, row).trim();
                return { view: spec.name, file: text(spec.file, row), line: text(spec.line, row), address, source };
            }
        }
        return undefined;
    }

    private index({ spec, rows: slice }: View, by: "line" | "address", focus: Focus) {
        const key = JSON.stringify([spec.name, by, slice.scope !== "run" && focus[slice.scope]]);
        let index = this.indexed.get(key);
        if (!index) {
            const { frame, rows } = partOf(slice, focus);
            index = { frame, rowsAt: groupRows(rows, frame.column(spec[by])) };
            this.indexed.set(key, index);
        }
        return index;
    }
}
