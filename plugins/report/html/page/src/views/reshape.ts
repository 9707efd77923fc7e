// Tables that are shown in another shape than they have.
import { ticksShow } from "../data/format";
import { groupBy, groupRows, Frame, range, type Column } from "../data/frame";
import type { Cell, ColumnData } from "../data/report";
import { titleOf, type Drawing } from "../drawing";

function gather(column: Column, rows: (number | undefined)[]): ColumnData {
    return { ...column.data, cells: rows.map((row) => column.data.cells[row ?? -1] ?? null) };
}

/** A column for each value of `pivot.column`, and a row for each combination of the other columns. */
export function pivoted(drawing: Drawing, pivot: { column: string; value: string }): Drawing {
    const { spec, frame, rows } = drawing;
    const [heading, value] = [frame.column(pivot.column), frame.column(pivot.value)];
    const keys = (spec.columns ? frame.pick(spec.columns) : frame.columns).filter(
        (column) => column !== heading && column !== value,
    );
    const lines = [...groupBy(rows, (row) => JSON.stringify(keys.map((key) => key.cell(row)))).values()];
    const cellsOf = lines.map((line) => new Map(line.map((row) => [heading.text(row), row])));
    const titles = { ...spec.titles };
    const made = [...groupRows(rows, heading)].map(([title, [first = 0]]) => {
        const name = `${value.name}: ${title}`;
        titles[name] = spec.titles?.[title] ?? title;
        const basis = frame.column("basis").text(first) || value.basis;
        return {
            ...gather(
                value,
                cellsOf.map((cells) => cells.get(title)),
            ),
            name,
            basis,
        };
    });
    const names = made.map(({ name }) => name);
    const hasBar = (name: string) => spec.bars?.some((bar) => bar === value.name || name === `${value.name}: ${bar}`);
    const columns = [...keys.map(({ name }) => name), ...names];
    return {
        ...drawing,
        spec: { ...spec, titles, columns, values: names, bars: names.filter(hasBar) },
        frame: new Frame([
            ...frame.columns.map((column) =>
                gather(
                    column,
                    lines.map(([row]) => row),
                ),
            ),
            ...made,
        ]),
        rows: range(lines.length),
    };
}

/** One wide row, such as a launch's counters, as a row for each figure that it has. */
export function transposed(drawing: Drawing, columns: Column[], row: number): Drawing {
    const figures = columns.filter((column) => column.has(row));
    const rows = range(figures.length);
    const make = (name: string, cells: Cell[], words: string[] | null = null) => {
        return { name, unit: "", basis: "", words, cells };
    };
    const text = (name: string, of: (column: Column) => string) => make(name, rows, figures.map(of));
    const frame = new Frame([
        text("name", (column) => titleOf(drawing, column)),
        make(
            "value",
            figures.map((column) => column.cell(row)),
        ),
        text("unit", (column) => column.unit),
        text("basis", (column) => column.basis),
    ]);
    return { ...drawing, frame, rows, spec: { ...drawing.spec, columns: ["name", "value"], unit: "unit", titles: {} } };
}

/** Writes a column's unit once, in its heading, unless each figure is rescaled to a unit of its own. */
export function unitsInHeadings(drawing: Drawing): Drawing {
    const { spec, frame } = drawing;
    const titles = { ...spec.titles };
    const columns = frame.columns.map((column) => {
        const { unit } = column;
        const isFixed =
            spec.decimals !== undefined && !column.data.whole && !["", "share", "id", "address"].includes(unit);
        if (column.isText || spec.unit !== undefined || (ticksShow(unit) && !isFixed)) {
            return column.data;
        }
        const title = titleOf(drawing, column);
        titles[column.name] = title.toLowerCase().includes(unit.toLowerCase()) ? title : `${title} (${unit})`;
        return { ...column.data, unit: "" };
    });
    return { ...drawing, spec: { ...spec, titles }, frame: new Frame(columns) };
}
