// Source or machine code with a heat bar on each line. Listings follow each other through the selected file and line.
import { baseName, counted, formatValue, printable, shortened } from "../data/format";
import { groupRows, largestSize, numbers, sortRows, type Column, type Rows } from "../data/frame";
import { isSameFile } from "../data/line-index";
import { cellText, figure, titleOf, type Drawing, type Drawn } from "../drawing";
import { onSelect, select, selection } from "../state";
import { button, element, meter, searchBox } from "../widgets/dom";
import { Grid } from "../widgets/grid";
import { heatStrip } from "../widgets/heat-strip";
import { highlighted } from "./code";
import { unitsInHeadings } from "./reshape";
import { columnWidth } from "./table";

interface Link {
    row: number;
    direction: "to" | "from";
    value: string;
}

class Listing {
    readonly element: HTMLElement;
    private readonly grid: Grid;
    private readonly footer = element("div.listing-footer");
    private readonly column: Record<"text" | "heat" | "file" | "line" | "address" | "id", Column>;
    private readonly figures: Column[];
    private readonly hottest: Rows;
    private readonly scale: number;
    private readonly hasFiles: boolean;
    /** The ids at which a link starts. */
    private readonly linkSources: Set<string>;
    private picked = -1;
    private marked = new Set<number>();
    private links: Link[] = [];
    private matches = new Set<number>();

    constructor(private readonly drawing: Drawing) {
        const { spec, frame, rows } = drawing;
        const of = (key: keyof Listing["column"]) => frame.column(spec[key]);
        const [text, heat, file] = [of("text"), of("heat"), of("file")];
        this.column = { text, heat, file, line: of("line"), address: of("address"), id: of("id") };
        this.figures = frame.pick(spec.columns).filter((at) => at !== heat && rows.some((row) => at.has(row)));
        this.hottest = sortRows(
            rows.filter((row) => heat.number(row) > 0),
            heat,
            true,
        );
        this.scale = largestSize(rows, heat);
        this.hasFiles =
            groupRows(
                rows.filter((row) => file.has(row)),
                file,
            ).size > 1;
        const side = drawing.side("links");
        this.linkSources = new Set(groupRows(side.rows, side.frame.column(spec.links?.from)).keys());
        this.grid = this.makeGrid();
        this.grid.show(rows);
        const strip = heatStrip(numbers(rows, heat), (at) => this.pick(rows[at] ?? -1));
        this.element = element(
            "div.listing",
            {},
            element("div.listing-body", {}, this.grid.element, strip),
            this.footer,
        );
        this.addTools();
        onSelect(() => this.follow(), drawing.signal);
        this.grid.reveal(this.hottest[0] ?? -1);
        this.follow();
    }

    private makeGrid(): Grid {
        const { drawing, column } = this;
        const head: [title: string, width: number, isNumber: boolean][] = [];
        const add = (at: Column, extra = 0) =>
            head.push([titleOf(drawing, at), columnWidth(drawing, at, 26) + extra, !at.isText]);
        if (column.address.exists) {
            add(column.address);
        }
        if (column.line.exists) {
            head.push(["line", this.hasFiles ? 15 : 5, true]);
        }
        add(column.heat, 6);
        const stretch =
            head.push([column.address.exists ? "instruction" : "code", columnWidth(drawing, column.text, 52), false]) -
            1;
        this.figures.forEach((at) => add(at));
        return new Grid({
            label: drawing.title,
            head: head.map(([title, , isNumber]) => element("th", { class: isNumber ? "number" : "", title }, title)),
            widths: head.map(([, width]) => width),
            stretch: [stretch],
            rowHeight: 21,
            limit: 24,
            eager: true,
            render: (row) => this.line(row),
            activate: (row) => this.pick(row),
        });
    }

    private place(row: number, withFile: boolean): string {
        const { file, line } = this.column;
        const name = withFile && file.has(row) ? `${shortened(printable(baseName(file.text(row))), 10)}:` : "";
        return line.has(row) ? name + line.text(row) : "";
    }

    private line(row: number): HTMLTableRowElement {
        const { drawing } = this;
        const { text, heat, file, line, address } = this.column;
        const heatBar = [figure(drawing, heat, row), meter(heat.number(row) / this.scale)];
        const made = element(
            "tr",
            {},
            address.exists && element("td.number.gutter", {}, cellText(drawing, address, row)),
            line.exists && element("td.number.gutter", { title: file.text(row) }, this.place(row, this.hasFiles)),
            element("td.number.heat", {}, heat.number(row) > 0 && element("div.barred", {}, ...heatBar)),
            element("td.code", { title: text.text(row).trim() }, ...highlighted(text.text(row), address.exists)),
            ...this.figures.map((at) =>
                element("td", { class: at.isText ? "" : "number" }, at.has(row) && figure(drawing, at, row)),
            ),
        );
        made.classList.toggle("picked", row === this.picked);
        made.classList.toggle("marked", this.marked.has(row));
        made.classList.toggle(
            "linked",
            this.links.some((link) => link.row === row),
        );
        made.classList.toggle("links", this.column.id.has(row) && this.linkSources.has(this.column.id.text(row)));
        made.classList.toggle("found", this.matches.has(row));
        return made;
    }

    /** By its text, or by its whole address or place. */
    private answers(row: number, query: string): boolean {
        const { text, address, file, line } = this.column;
        const hex = address.has(row) ? cellText(this.drawing, address, row).slice(2) : undefined;
        const isPlace = line.has(row) && query === `${baseName(file.text(row))}:${line.text(row)}`.toLowerCase();
        return isPlace || query.replace(/^(0x)?0*(?=.)/, "") === hex || text.text(row).toLowerCase().includes(query);
    }

    private addTools(): void {
        const { rows, tools, title } = this.drawing;
        const count = element("span.count");

        let steps = 0;
        const nextHottest = () => this.pick(this.hottest[steps++ % this.hottest.length] ?? -1);
        const search = searchBox(`Search ${title}; Enter goes to the next match`, (query) => {
            const found = query ? rows.filter((row) => this.answers(row, query)) : [];
            this.matches = new Set(found);
            count.textContent = query && counted(found.length, "match", "matches");
            this.grid.reveal(found[0] ?? -1);
        });
        search.addEventListener("keydown", ({ key }) => {
            if (key === "Enter") {
                const found = [...this.matches];
                this.pick(found.find((row) => row > this.picked) ?? found[0] ?? -1);
            }
        });
        tools.append(
            count,
            search,
            ...(this.hottest.length > 0 ? [button("Next hottest", "Next hottest line", nextHottest)] : []),
        );
    }

    private pick(row: number): void {
        if (row >= 0) {
            this.picked = row;
            const { file, line, address } = this.column;
            select({ file: file.text(row), line: line.text(row), address: address.text(row) }, "replace");
        }
    }

    private follow(): void {
        const { file = "", line = "", address } = selection();
        const { column } = this;
        const isThere = (row: number) => column.line.text(row) === line && isSameFile(column.file.text(row), file);
        const marked = line ? this.drawing.rows.filter(isThere) : [];
        const named = address ? this.drawing.rows.filter((row) => column.address.text(row) === address) : [];
        const isKept = named.length > 0 ? named.includes(this.picked) : this.picked >= 0 && isThere(this.picked);
        if (!isKept) {
            this.picked = named.find(isThere) ?? named[0] ?? sortRows(marked, column.heat, true)[0] ?? -1;
        }
        this.marked = new Set(marked);
        this.links = this.linksOf(this.picked);
        this.describe(marked);
        this.grid.reveal(this.picked);
    }

    private linksOf(row: number): Link[] {
        const { spec, rows } = this.drawing;
        const side = this.drawing.side("links");
        const { id } = this.column;
        if (!spec.links || !id.has(row)) {
            return [];
        }
        const ends = { from: side.frame.column(spec.links.from), to: side.frame.column(spec.links.to) };
        const value = side.frame.column(spec.links.value);
        const rowsById = groupRows(rows, id);
        return sortRows(side.rows, value, true).flatMap((link) => {
            const direction = ends.from.text(link) === id.text(row) ? "to" : "from";
            const touches = direction === "to" || ends.to.text(link) === id.text(row);
            const other = touches ? rowsById.get(ends[direction].text(link))?.[0] : undefined;
            const text = value.has(link) ? formatValue(value.number(link), value.unit) : "";
            return other === undefined ? [] : [{ row: other, direction, value: text }];
        });
    }

    /** Says what the selected line amounts to, and lists the lines that are joined to it. */
    private describe(marked: Rows): void {
        const { text, heat, file, line, address } = this.column;
        if (this.picked < 0) {
            this.footer.replaceChildren(printable(file.text(this.hottest[0] ?? -1)));
            return;
        }
        const sum = (rows: Rows) => rows.reduce((total, row) => total + (heat.number(row) || 0), 0);
        const share = sum(marked.length > 0 ? marked : [this.picked]) / sum(this.hottest);
        const facts = [
            [printable(file.text(this.picked)), line.text(this.picked)].filter(Boolean).join(":"),
            address.exists && marked.length > 0 && counted(marked.length, "instruction"),
            share > 0 && `${formatValue(share, "share")} of ${titleOf(this.drawing, heat)}`,
        ];
        const links = this.links.slice(0, 12).map(({ row, direction, value }) => {
            const where = address.exists ? cellText(this.drawing, address, row) : this.place(row, true);
            const label = `${direction === "to" ? "→" : "←"} ${where}  ${printable(text.text(row).trim())}`;
            const link = button(shortened(label, 70), `Go to ${where}`, () => {
                this.grid.element.focus(); // the button is about to go
                this.pick(row);
            });
            return element("li", {}, link, value);
        });
        this.footer.replaceChildren(facts.filter(Boolean).join(" · "), element("ul", {}, ...links));
    }
}

export function drawListing(drawing: Drawing): Drawn {
    const content = new Listing(unitsInHeadings(drawing)).element;
    drawing.tools.append(
        button("⇔", "Take the whole width, or share it", () => content.closest(".card")?.classList.toggle("compact")),
    );
    return { content, compact: true };
}
