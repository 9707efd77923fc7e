// A table with a cursor for the keyboard. A long one scrolls, and only the rows in sight exist.
import type { Rows } from "../data/frame";
import { element, onKeys } from "./dom";

export interface GridOptions {
    label: string;
    head: HTMLTableCellElement[];
    /** Characters in each column. The columns in `stretch` have at least that, and share the room that is left. */
    widths: number[];
    stretch: number[];
    rowHeight: number;
    /** Rows in sight. With no limit, all rows are shown and text may wrap. */
    limit?: number;
    render(row: number): HTMLTableRowElement;
    activate?(row: number): void;
    /** Whether moving the cursor activates the row too. */
    eager?: boolean;
}

const spareRows = 8;

export class Grid {
    readonly element: HTMLElement;
    private readonly body = element("tbody");
    private rows: Rows = [];
    private cursor = -1;
    /** Which of the links in the cursor's row Enter follows; -1 for the row itself. */
    private link = 0;
    private first = 0;
    /** Where to scroll to once the grid is in the page. */
    private pendingTop: number | undefined;

    constructor(private readonly options: GridOptions) {
        const { label, head, widths, stretch, rowHeight, limit } = options;
        const table = element("table", {}, element("thead", {}, element("tr", {}, ...head)), this.body);
        this.element = element("div.grid", { tabindex: 0, role: "group", "aria-label": label }, table);
        this.element.style.setProperty("--row", `${rowHeight}px`);
        if (limit !== undefined) {
            const room = (characters: number, cells = 1) => `calc(${characters}ch + ${cells} * var(--cell-padding))`;
            head.forEach((cell, at) => (cell.style.width = stretch.includes(at) ? "" : room(widths[at] ?? 0)));
            table.style.minWidth = room(
                widths.reduce((sum, width) => sum + width, 0),
                widths.length,
            );
            this.element.classList.add("windowed");
            this.element.style.maxHeight = `${(limit + 1.6) * rowHeight}px`;
            this.element.addEventListener("scroll", () => this.follow());
        }
        this.listen();
    }

    show(rows: Rows): void {
        this.rows = rows;
        this.cursor = -1;
        this.first = 0;
        this.element.scrollTop = 0;
        this.redraw();
    }

    redraw(): void {
        const { limit, rowHeight } = this.options;
        const count = limit === undefined ? this.rows.length : limit + 2 * spareRows;
        const shown = this.rows.slice(this.first, this.first + count).map((row, offset) => {
            const line = this.options.render(row);
            line.dataset.at = String(this.first + offset);
            line.classList.toggle("cursor", this.first + offset === this.cursor);
            // Tab passes the whole grid: rows come and go as it scrolls, and would take the focus with them.
            line.querySelectorAll("a").forEach((link, at) => {
                link.tabIndex = -1;
                link.classList.toggle("aimed", this.first + offset === this.cursor && at === this.link);
            });
            return line;
        });
        const gap = (rows: number) =>
            rows > 0 ? [element("tr.gap", { style: `height:${rows * rowHeight}px`, "aria-hidden": true })] : [];
        this.body.replaceChildren(...gap(this.first), ...shown, ...gap(this.rows.length - this.first - shown.length));
    }

    /** Puts the cursor on a row, and scrolls to it if it is out of sight. */
    reveal(row: number): void {
        this.cursor = this.rows.indexOf(row);
        const { limit, rowHeight } = this.options;
        const top = (this.pendingTop ?? this.element.scrollTop) / rowHeight;
        if (limit !== undefined && this.cursor >= 0 && (this.cursor < top || this.cursor > top + limit - 1)) {
            const centred = Math.min(this.cursor - Math.floor(limit / 2), this.rows.length - limit);
            this.scrollTo(Math.max(0, centred) * rowHeight);
        }
        this.redraw();
    }

    private scrollTo(top: number): void {
        this.first = Math.max(0, top / this.options.rowHeight - spareRows);
        this.redraw();
        this.element.scrollTop = top;
        if (!this.element.isConnected) {
            this.pendingTop = top;
            queueMicrotask(() => {
                this.element.scrollTop = this.pendingTop ?? 0;
                this.pendingTop = undefined;
            });
        }
    }

    private follow(): void {
        const first = Math.max(0, Math.floor(this.element.scrollTop / this.options.rowHeight) - spareRows);
        if (Math.abs(first - this.first) > spareRows / 2 || (first === 0 && this.first !== 0)) {
            this.first = first;
            this.redraw();
        }
    }

    private moveTo(position: number): void {
        const row = this.rows[Math.max(0, Math.min(position, this.rows.length - 1))];
        if (row !== undefined) {
            this.link = 0;
            this.reveal(row);
            this.body.querySelector(".cursor")?.scrollIntoView({ block: "nearest" });
            if (this.options.eager) {
                this.activate();
            }
        }
    }

    /** From link to link of the cursor's row; past them, sideways. */
    private moveAcross(step: 1 | -1): void {
        const count = this.body.querySelectorAll(".cursor a").length;
        if (count > 0 && this.link + step >= -1 && this.link + step < count) {
            this.link += step;
            this.redraw();
            this.body.querySelector(".aimed")?.scrollIntoView({ block: "nearest", inline: "nearest" });
        } else {
            this.element.scrollBy(80 * step, 0);
        }
    }

    private enter(): void {
        const link = this.body.querySelector<HTMLElement>(".aimed");
        if (link) {
            link.click();
        } else {
            this.activate();
        }
    }

    private activate(): void {
        const row = this.rows[this.cursor];
        if (row !== undefined) {
            this.options.activate?.(row);
        }
    }

    private listen(): void {
        const page = this.options.limit ?? 20;
        onKeys(this.element, {
            ArrowDown: () => this.moveTo(this.cursor + 1),
            ArrowUp: () => this.moveTo(this.cursor - 1),
            PageDown: () => this.moveTo(this.cursor + page),
            PageUp: () => this.moveTo(this.cursor - page),
            Home: () => this.moveTo(0),
            End: () => this.moveTo(Infinity),
            ArrowRight: () => this.moveAcross(1),
            ArrowLeft: () => this.moveAcross(-1),
            Enter: () => this.enter(),
        });
        this.body.addEventListener("click", ({ target }) => {
            const at = (target as Element).closest("tr")?.dataset.at;
            const isCopying = getSelection()?.isCollapsed === false;
            if (at !== undefined && !isCopying) {
                this.cursor = Number(at);
                this.activate();
            }
        });
    }
}
