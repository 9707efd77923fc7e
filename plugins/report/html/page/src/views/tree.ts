// A tree that folds. It opens along its heaviest path.
import { printable } from "../data/format";
import { groupRows, largestSize, type Rows } from "../data/frame";
import { figure, type Drawing, type Drawn } from "../drawing";
import { button, element, meter, onKeys } from "../widgets/dom";
import { lineLink } from "../widgets/line-link";

const nodesShownOpen = 16;
let treesMade = 0;

interface Shown {
    row: number;
    depth: number;
    parent?: number;
}

class TreeView {
    readonly element: HTMLElement;
    private readonly id = `tree${++treesMade}`;
    private readonly roots: Rows;
    private readonly children = new Map<number, Rows>();
    private readonly scales: Map<string, number>;
    private open = new Set<number>();
    private shown: Shown[] = [];
    private cursor = 0;

    constructor(private readonly drawing: Drawing) {
        const { frame, rows } = drawing;
        const byParent = groupRows(rows, frame.column("parent"));
        for (const row of rows) {
            const name = this.text("node", row);
            // Parents come first. Holding to that leaves no cycle.
            this.children.set(row, (name ? byParent.get(name) : undefined)?.filter((child) => child > row) ?? []);
            byParent.delete(name || "\0");
        }
        const placed = new Set([...this.children.values()].flat());
        this.roots = rows.filter((row) => !placed.has(row));
        const byUnit = [...groupRows(rows, frame.column("unit"))];
        this.scales = new Map(byUnit.map(([unit, group]) => [unit, largestSize(group, frame.column("value"))]));
        this.element = element("div.tree", { role: "tree", tabindex: 0, "aria-label": drawing.title });
        this.listen();
        this.unfold(rows.length <= nodesShownOpen ? rows : [...this.roots, ...this.heaviestPath()]);
    }

    unfold(rows: Rows): void {
        this.open = new Set(rows);
        this.redraw();
    }

    private text(column: string, row: number): string {
        return this.drawing.frame.column(column).text(row);
    }

    private childrenOf(row: number): Rows {
        return this.children.get(row) ?? [];
    }

    private heaviestPath(): Rows {
        const weight = (row: number) => this.drawing.frame.column("value").number(row) || 0;
        const path: number[] = [];
        for (let level = this.roots.slice(0, 1); level.length > 0; ) {
            const heaviest = level.reduce((a, b) => (weight(b) > weight(a) ? b : a));
            path.push(heaviest);
            level = this.childrenOf(heaviest).filter((row) => !this.text("role", row));
        }
        return path;
    }

    private redraw(): void {
        this.shown = [];
        const pending: Shown[] = this.roots.map((row) => ({ row, depth: 0 })).reverse();
        for (let node = pending.pop(); node; node = pending.pop()) {
            this.shown.push(node);
            for (const row of this.open.has(node.row) ? [...this.childrenOf(node.row)].reverse() : []) {
                pending.push({ row, depth: node.depth + 1, parent: this.shown.length - 1 });
            }
        }
        this.element.replaceChildren();
        this.shown.forEach((node, at) => this.element.append(this.line(node, at)));
        this.moveTo(this.cursor);
    }

    private line({ row, depth }: Shown, at: number): HTMLElement {
        const { frame, spec } = this.drawing;
        const [value, role, detail] = [frame.column("value"), this.text("role", row), this.text("detail", row)];
        const unit = this.text("unit", row) || value.unit;
        const scale = unit === "share" ? 1 : (this.scales.get(this.text("unit", row)) ?? 1);
        const name = printable(this.text("label", row) || this.text("node", row));
        const [, file = "", number = ""] = (role === "line" ? /^(.*):(\d+)$/.exec(name) : null) ?? [];
        const label = element("span.label", {}, lineLink(this.drawing, { file, line: number }, name) ?? name);
        const line = element(
            "div.node",
            { role: "treeitem", id: `${this.id}-${at}`, "aria-level": depth + 1, "data-role": role },
            element("div.name", {}, label),
            value.has(row) && figure({ ...this.drawing, spec: { ...spec, unit: "unit" } }, value, row),
            value.has(row) && role !== "figure" && meter(value.number(row) / scale),
            detail && element("small", {}, printable(detail)),
        );
        label.querySelector("a")?.setAttribute("tabindex", "-1");
        line.style.setProperty("--depth", String(depth));
        if (this.childrenOf(row).length > 0) {
            line.setAttribute("aria-expanded", String(this.open.has(row)));
        }
        line.addEventListener("click", () => {
            this.cursor = at;
            this.setOpen(!this.open.has(row));
        });
        return line;
    }

    private moveTo(at: number): void {
        this.element.children[this.cursor]?.classList.remove("cursor");
        this.cursor = Math.max(0, Math.min(at, this.shown.length - 1));
        this.element.children[this.cursor]?.classList.add("cursor");
        this.element.setAttribute("aria-activedescendant", `${this.id}-${this.cursor}`);
    }

    private setOpen(open: boolean): void {
        const row = this.shown[this.cursor]?.row ?? -1;
        if (this.childrenOf(row).length > 0) {
            this.open[open ? "add" : "delete"](row);
            this.redraw();
        }
    }

    private listen(): void {
        const isOpen = () => this.element.children[this.cursor]?.getAttribute("aria-expanded") === "true";
        const go = (at: number) => {
            this.moveTo(at);
            this.element.children[this.cursor]?.scrollIntoView({ block: "nearest" });
        };
        onKeys(this.element, {
            ArrowDown: () => go(this.cursor + 1),
            ArrowUp: () => go(this.cursor - 1),
            ArrowRight: () => (isOpen() ? go(this.cursor + 1) : this.setOpen(true)),
            ArrowLeft: () => (isOpen() ? this.setOpen(false) : go(this.shown[this.cursor]?.parent ?? this.cursor)),
            Enter: () => {
                const link = this.element.children[this.cursor]?.querySelector("a");
                if (link) {
                    link.click();
                } else {
                    this.setOpen(!isOpen());
                }
            },
            " ": () => this.setOpen(!isOpen()),
            Home: () => go(0),
            End: () => go(Infinity),
        });
    }
}

export function drawTree(drawing: Drawing): Drawn {
    const tree = new TreeView(drawing);
    drawing.tools.append(
        button("Unfold", "Unfold every node", () => tree.unfold(drawing.rows)),
        button("Fold", "Fold every node", () => tree.unfold([])),
    );
    const label = drawing.frame.column("label");
    const isNarrow = (row: number) =>
        label.text(row).length <= 64 || drawing.frame.column("role").text(row) === "advice";
    return { content: tree.element, compact: drawing.rows.every(isNarrow) };
}
