// An axis divided into a band for each distinct value of a column.
import { groupRows, sortRows, type Column, type Rows } from "../data/frame";
import { cellText, type Drawing } from "../drawing";

export class Bands {
    /** Text is in order of first appearance, numbers in ascending order. */
    readonly names: string[];
    /** A row of each band. */
    private readonly samples: Rows;
    private readonly positions: Map<string, number>;

    constructor(
        drawing: Drawing,
        private readonly column: Column,
        keepOrder = column.isText,
    ) {
        const firsts = [...groupRows(drawing.rows, column).values()].map(([row = 0]) => row);
        this.samples = keepOrder
            ? firsts
            : sortRows(
                  firsts.filter((row) => column.has(row)),
                  column,
              );
        this.names = this.samples.map((row) => cellText(drawing, column, row));
        this.positions = new Map(this.samples.map((row, at) => [column.text(row), at]));
    }

    /** The band of a row; -1 if it has none. */
    of(row: number): number {
        return this.positions.get(this.column.text(row)) ?? -1;
    }

    /** Where the bands meet on the axis: half way between numbers, or between the positions of names. */
    edges(): number[] {
        const centres = this.samples.map((row, at) => (this.column.isText ? at : this.column.number(row)));
        const [first = 0, last = 0] = [centres[0], centres.at(-1)];
        const outer = [2 * first - (centres[1] ?? first + 1), ...centres, 2 * last - (centres.at(-2) ?? last - 1)];
        return outer.slice(1).map((centre, at) => (centre + (outer[at] ?? 0)) / 2);
    }
}

export function outerEdges(edges: number[]): [number, number] {
    return [edges[0] ?? 0, edges.at(-1) ?? 1];
}

export function bandAt(edges: number[], value: number): number {
    return edges.findIndex((edge) => edge > value) - 1;
}
