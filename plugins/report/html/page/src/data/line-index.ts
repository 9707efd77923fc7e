// Which listing has a line of a file.
import { groupRows, partOf, type Frame } from "./frame";
import type { View } from "./report";
import type { Focus } from "./run";

export interface Found {
    view: string;
    /** Empty if only machine code has the line. */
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

    find(file: string, line: string, focus: Focus): Found | undefined {
        for (const view of line ? this.listings : []) {
            const { spec } = view;
            const { frame, rowsAt } = this.index(view, focus);
            const row = rowsAt.get(line)?.find((at) => isSameFile(frame.column(spec.file).text(at), file));
            if (row !== undefined) {
                return { view: spec.name, source: spec.address ? "" : frame.column(spec.text).text(row).trim() };
            }
        }
        return undefined;
    }

    private index({ spec, rows: slice }: View, focus: Focus) {
        const key = JSON.stringify([spec.name, slice.scope !== "run" && focus[slice.scope]]);
        let index = this.indexed.get(key);
        if (!index) {
            const { frame, rows } = partOf(slice, focus);
            index = { frame, rowsAt: groupRows(rows, frame.column(spec.line)) };
            this.indexed.set(key, index);
        }
        return index;
    }
}
