// A table that can be sorted and searched. A row that names a launch or an input chooses it.
import { counted, formatNumber, printable } from "../data/format";
import { largestSize, range, sortRows, type Column, type Rows } from "../data/frame";
import { cellText, figure, rangeText, titleOf, type Drawing, type Drawn } from "../drawing";
import { onSelect, refocus, select } from "../state";
import { button, element, meter, searchBox } from "../widgets/dom";
import { Grid } from "../widgets/grid";
import { lineLink, placeOf } from "../widgets/line-link";
import { pivoted, transposed, unitsInHeadings } from "./reshape";

const rowsShownWhole = 45;
const rowsOfTheIndex = 6; // the findings below it must stay in sight
const rowsWorthASearch = 12;
const columnsWorthTransposing = 12;
const longText = 24;
const barCharacters = 9;
const compactCharacters = 76;

/** Whether it is the list of kernels that the page opens with. */
export function isIndex({ spec }: Pick<Drawing, "spec">): boolean {
    return spec.table === "kernels" && spec.kind === "table";
}

/** Characters that fit the heading and a sample of the cells. */
export function columnWidth(drawing: Drawing, column: Column, most = 60): number {
    const step = Math.ceil(drawing.rows.length / 300);
    const sample = drawing.rows.filter((_, at) => at < 30 || at % step === 0);
    const lengths = sample.map((row) => {
        const range = rangeText(drawing, column, row);
        return cellText(drawing, column, row).length + 1 + Math.ceil(0.8 * range.length);
    });
    return Math.min(most, Math.max(titleOf(drawing, column).length + 1, ...lengths));
}

function rowsInSight(drawing: Drawing): number | undefined {
    if (isIndex(drawing)) {
        return rowsOfTheIndex;
    }
    // A view with a `limit` is a ranking, whose tail is of less interest.
    const [most, inSight] = drawing.spec.limit === undefined ? [rowsShownWhole, 18] : [18, 12];
    return drawing.rows.length > most ? inSight : undefined;
}

/** Lines and addresses lead to their listing. */
function cellContent(drawing: Drawing, column: Column, row: number): HTMLElement {
    const isAddress = column.unit === "address";
    if (column.has(row) && (isAddress || column.name === "line")) {
        const place = { ...placeOf(drawing, row), address: isAddress ? column.text(row) : undefined };
        return lineLink(drawing, place, cellText(drawing, column, row)) ?? figure(drawing, column, row);
    }
    return figure(drawing, column, row);
}

class TableView {
    readonly grid: Grid;
    readonly characters: number;
    private readonly head: HTMLTableCellElement[];
    private readonly barScales = new Map<Column, number>();
    /** The column by which a row chooses the focus, if any. */
    private readonly chooser: "launch" | "input" | undefined;
    private readonly count = element("span.count");
    private sorted: Rows;
    private query = "";
    private searchable?: Map<number, string>;

    constructor(
        private readonly drawing: Drawing,
        private readonly columns: Column[],
    ) {
        const { spec, frame, rows, scope } = drawing;
        for (const column of frame.pick(spec.bars ?? (isIndex(drawing) ? ["share"] : []))) {
            const whole = { share: 1, "%": 100 }[column.unit] ?? 0;
            this.barScales.set(column, Math.max(whole, largestSize(rows, column)));
        }
        const choosers = { run: ["launch", "input"], input: ["launch"], kernel: ["launch"], launch: [] } as const;
        this.chooser = choosers[drawing.isPassive ? "launch" : scope].find((name) =>
            rows.some((row) => frame.column(name).has(row)),
        );
        this.sorted = rows;
        this.head = columns.map((column) => this.heading(column));
        const widths = columns.map((at) => columnWidth(drawing, at) + (this.barScales.has(at) ? barCharacters : 0));
        // Long names give way, so that the figures stay in sight. They may then take two lines.
        const stretch = range(columns.length).filter((at) => columns[at]?.isText && (widths[at] ?? 0) > longText);
        this.characters = widths.reduce((sum, width) => sum + width + 2, 0);

        this.grid = new Grid({
            label: drawing.title,
            head: this.head,
            widths: widths.map((width, at) => (stretch.includes(at) ? longText + 2 : width)),
            stretch: stretch.length > 0 ? stretch : [columns.findIndex((column) => column.isText)],
            rowHeight: 28,
            limit: rowsInSight(drawing),
            render: (row) => this.line(row),
            activate: (row) => this.choose(row),
        });
        if (rows.length > (isIndex(drawing) ? rowsOfTheIndex : rowsWorthASearch)) {
            drawing.tools.prepend(
                this.count,
                searchBox(`Search ${drawing.title}`, (query) => this.search(query)),
            );
        }
        this.search("");
        if (this.chooser) {
            onSelect(() => this.followFocus(), drawing.signal);
            this.followFocus();
        }
    }

    private followFocus(): void {
        const chosen = isIndex(this.drawing) ? this.sorted.find((row) => this.isChosen("launch", row)) : undefined;
        if (chosen === undefined) {
            this.grid.redraw();
        } else {
            this.grid.reveal(chosen);
        }
    }

    private heading(column: Column): HTMLTableCellElement {
        const title = printable(titleOf(this.drawing, column));
        const cell = element("th", { scope: "col", class: column.isText ? "" : "number" });
        cell.append(button(title, `Sort by ${title}`, () => this.sortBy(column, cell)));
        return cell;
    }

    private line(row: number): HTMLTableRowElement {
        const line = element("tr", {}, ...this.columns.map((column) => this.cell(column, row)));
        if (this.chooser && this.keyOf(row)) {
            line.classList.add("chooses");
            line.classList.toggle("chosen", this.isChosen(this.chooser, row));
        }
        return line;
    }

    /** The launch or input that the row chooses; empty if the report does not have it. */
    private keyOf(row: number): string {
        const { run } = this.drawing.page;
        const key = this.drawing.frame.column(this.chooser).text(row);
        return (this.chooser === "launch" ? run.knows(key) : run.details.input.length > 0) ? key : "";
    }

    private isChosen(chooser: "launch" | "input", row: number): boolean {
        const { frame, page } = this.drawing;
        if (isIndex(this.drawing) && frame.column("kernel").exists) {
            return frame.column("kernel").text(row) === page.focus().kernel;
        }
        return chooser === "launch" && frame.column(chooser).text(row) === page.focus()[chooser];
    }

    private cell(column: Column, row: number): HTMLTableCellElement {
        const content = cellContent(this.drawing, column, row);
        const scale = this.barScales.get(column);
        if (scale !== undefined && column.has(row)) {
            return element("td.number", {}, element("div.barred", {}, content, meter(column.number(row) / scale)));
        }
        const range = rangeText(this.drawing, column, row);
        const isShort = column.text(row).length <= longText;
        const verdict = column.name === "verdict" ? column.text(row) : undefined;
        return element(
            "td",
            { class: column.isText ? (isShort ? "short" : "long") : "number", "data-verdict": verdict },
            content,
            range && element("small", {}, ` (${range})`),
        );
    }

    private choose(row: number): void {
        const key = this.keyOf(row);
        if (this.chooser && key) {
            select(refocus({ [this.chooser]: key }));
            if (this.chooser === "launch" && !isIndex(this.drawing)) {
                this.drawing.page.showLaunch();
            }
        }
    }

    /** Figures go largest first, then smallest first, then back to the view's own order. */
    private sortBy(column: Column, cell: HTMLTableCellElement): void {
        const cycle = column.isText ? ["ascending", "descending"] : ["descending", "ascending"];
        const order = cycle[cycle.indexOf(cell.getAttribute("aria-sort") ?? "") + 1];
        this.head.forEach((other) => other.removeAttribute("aria-sort"));
        if (order) {
            cell.setAttribute("aria-sort", order);
        }
        this.sorted = order ? sortRows(this.drawing.rows, column, order === "descending") : this.drawing.rows;
        this.search(this.query);
    }

    private search(query: string): void {
        this.query = query;
        const having = (parts: string[]) =>
            this.sorted.filter((row) => parts.every((part) => this.text(row).includes(part)));
        // The phrase as typed, or else its words in any order.
        let found = query ? having([query]) : undefined;
        if (found?.length === 0) {
            found = having(query.split(/\s+/));
        }
        const all = counted(this.sorted.length, "row");
        this.count.textContent = found ? `${formatNumber(found.length)} of ${all}` : all;
        this.grid.show(found ?? this.sorted);
    }

    private text(row: number): string {
        const join = (at: number) =>
            this.columns
                .map((column) => (column.isText ? column.text(at) : cellText(this.drawing, column, at)))
                .join("\n");
        this.searchable ??= new Map(this.drawing.rows.map((at) => [at, join(at).toLowerCase()]));
        return this.searchable.get(row) ?? "";
    }
}

function shownColumns({ spec, frame, rows, scope }: Drawing): Column[] {
    if (spec.columns) {
        // A pivot's column was asked for by its rows, even if they have no figure.
        return frame
            .pick(spec.columns)
            .filter(
                (column) => (spec.pivot && spec.values?.includes(column.name)) || rows.some((row) => column.text(row)),
            );
    }
    const known = { run: [], input: ["input"], kernel: ["input", "kernel"], launch: ["launch", "input", "kernel"] };
    const implied = [spec.split, ...known[scope]];
    return frame.columns.filter((column) => !implied.includes(column.name) && rows.some((row) => column.has(row)));
}

export function drawTable(given: Drawing): Drawn {
    let drawing = given.spec.pivot ? pivoted(given, given.spec.pivot) : given;
    const [only, second] = drawing.rows;
    const isOneRecord = only !== undefined && second === undefined && drawing.scope !== "run";
    if (isOneRecord && shownColumns(drawing).length > columnsWorthTransposing) {
        drawing = transposed(drawing, shownColumns(drawing), only);
    }
    drawing = unitsInHeadings(drawing);
    const table = new TableView(drawing, shownColumns(drawing));
    if (!isIndex(drawing)) {
        table.grid.element.style.maxWidth = `max(760px, ${1.5 * table.characters}ch)`; // keeps figures near their names
    }
    return { content: table.grid.element, compact: !isIndex(drawing) && table.characters <= compactCharacters };
}
