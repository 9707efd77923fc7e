// Boxes and the traffic between them, such as a memory hierarchy.
import { formatValue, printable, shortened } from "../data/format";
import { extent, groupRows, type Rows } from "../data/frame";
import { figureText, type Drawing, type Drawn } from "../drawing";
import { button, download, element, svg } from "../widgets/dom";
import { colour, font } from "../widgets/theme";
import { layOut, type Box, type Hop } from "./flow-layout";

const characterWidth = 6.6;
const lineHeight = 17;
const bend = 44;
const margin = 10;

/** Calm below half, then through amber to red. */
function busyColour(share: number): string {
    if (Number.isNaN(share)) {
        return colour("muted");
    }
    return share < 0.5 ? colour("accent") : share < 0.8 ? "#e09b13" : "#e0442e";
}

class FlowChart {
    private readonly boxes: Box[];
    private readonly figures: Map<string, Rows>;
    private readonly arrows: { row: number; isLeftward: boolean; hops: Hop[] }[];
    /** Where each column's boxes begin and end. */
    private readonly edges: [number, number][] = [];

    constructor(private readonly drawing: Drawing) {
        const { spec, frame, rows } = drawing;
        const [from, to] = [frame.column(spec.from), frame.column(spec.to)];
        const isArrow = (row: number) => to.text(row) !== "" && to.text(row) !== from.text(row);
        this.figures = groupRows(
            rows.filter((row) => !isArrow(row)),
            from,
        );
        const named = new Map<string, Box>();
        const boxOf = (name: string) => {
            const least = 36 + lineHeight * (this.figures.get(name)?.length ?? 0);
            const box = named.get(name) ?? { name, least, column: 0, top: 0, height: 0 };
            named.set(name, box);
            return box;
        };
        const arrows = rows
            .filter(isArrow)
            .map((row) => ({ row, from: boxOf(from.text(row)), to: boxOf(to.text(row)) }));
        [...this.figures.keys()].forEach(boxOf);
        this.boxes = [...named.values()];
        const routes = layOut(this.boxes, arrows);
        this.arrows = arrows.map((arrow, at) => {
            return { row: arrow.row, isLeftward: arrow.to.column < arrow.from.column, hops: routes[at] ?? [] };
        });
        this.measureColumns();
    }

    picture(): SVGElement {
        const width = (this.edges.at(-1)?.[1] ?? 0) + 2 * margin;
        const height = extent(this.boxes.map((box) => box.top + box.height))[1] + 2 * margin;
        const size = `min-width:${0.7 * width}px;max-width:${1.1 * width}px`;
        const style = `background:${colour("card")};font:12px ${font};${size}`;
        return svg(
            "svg",
            { viewBox: `${-margin} ${-margin} ${width} ${height}`, style, fill: colour("text"), role: "img" },
            svg("title", {}, this.drawing.title),
            ...this.arrows.map(({ row, isLeftward, hops }) => this.arrow(row, isLeftward, hops)),
            ...this.boxes.filter((box) => box.name).map((box) => this.box(box)),
        );
    }

    private caption(row: number): [label: string, value: string, busy: number] {
        const { spec, frame } = this.drawing;
        const [value, busy] = [frame.column(spec.value), frame.column(spec.busy).number(row)];
        const figure = value.has(row) ? figureText(this.drawing, value, row) : "";
        return [shortened(printable(frame.column(spec.label).text(row)), 32), figure, busy];
    }

    private measureColumns(): void {
        const widthOf = (row: number) => characterWidth * this.caption(row).slice(0, 2).join("  ").length;
        const widest = (widths: number[]) => extent(widths)[1];
        let left = 0;
        for (let column = 0; column <= widest(this.boxes.map((box) => box.column)); ++column) {
            const names = this.boxes.filter((box) => box.column === column).map((box) => box.name);
            const inside = names.flatMap((name) => (this.figures.get(name) ?? []).map(widthOf));
            const right = left + 26 + widest([60, ...inside, ...names.map((name) => 8 * Math.min(name.length, 32))]);
            const leaving = this.arrows.filter(({ hops }) => hops[0]?.left.column === column);
            this.edges.push([left, right]);
            left = right + bend + 8 + widest(leaving.map(({ row }) => widthOf(row)));
        }
    }

    private box({ name, column, top, height }: Box): SVGElement {
        const [left = 0, right = 0] = this.edges[column] ?? [];
        const rows = this.figures.get(name) ?? [];
        const first = top + (height - lineHeight * rows.length) / 2 + 4;
        const lines = rows.flatMap((row, at) => {
            const [label, value, busy] = this.caption(row);
            const [y, fill] = [first + 2 + lineHeight * (at + 1), busy >= 0.5 ? busyColour(busy) : undefined];
            return [
                svg("text", { x: left + 11, y, fill: colour("muted") }, label),
                svg("text", { x: right - 11, y, fill, "text-anchor": "end" }, value),
            ];
        });
        const heading = { x: (left + right) / 2, y: first, "text-anchor": "middle", "font-weight": 600 };
        const outline = { x: left, y: top, width: right - left, height, rx: 7 };
        return svg(
            "g",
            {},
            svg("rect", { ...outline, fill: colour("wash"), stroke: colour("muted"), "stroke-opacity": 0.5 }),
            svg("text", heading, shortened(printable(name), 32)),
            ...lines,
        );
    }

    private arrow(row: number, isLeftward: boolean, hops: Hop[]): SVGElement | undefined {
        const [first, last] = [hops[0], hops.at(-1)];
        if (!first || !last) {
            return undefined;
        }
        const edge = (box: Box, side: 0 | 1) => this.edges[box.column]?.[side] ?? 0;
        const [start, end] = [edge(first.left, 1), edge(last.right, 0)];
        const curves = hops.map(({ right, leftY, rightY }) => {
            const x = edge(right, 0) - 8;
            return `H${x - bend + 8}C${x - bend / 2},${leftY} ${x - bend / 2},${rightY} ${x},${rightY}`;
        });
        const d = `M${start + (isLeftward ? 8 : 0)},${first.leftY}${curves.join("")}H${isLeftward ? end : end - 8}`;
        const head = isLeftward ? `M${start},${first.leftY}l9,-5v10z` : `M${end},${last.rightY}l-9,-5v10z`;
        const [label, value, busy] = this.caption(row);
        const stroke = busyColour(busy);
        const isIdle = this.drawing.frame.column(this.drawing.spec.value).number(row) === 0;
        const words = [svg("tspan", { fill: colour("muted") }, label && `${label} `), value];
        return svg(
            "g",
            { opacity: isIdle ? 0.45 : undefined },
            !Number.isNaN(busy) && svg("title", {}, `${label} ${value}: ${formatValue(busy, "share")} busy`),
            svg("path", { d, fill: "none", stroke, "stroke-width": 1.3 + 2.5 * Math.min(busy || 0, 1) }),
            svg("path", { d: head, fill: stroke }),
            svg("text", { x: start + 12, y: first.leftY - 6 }, ...words),
        );
    }
}

function busyKey(): HTMLElement {
    const bands = { "under 50% busy": 0, "50 to 80%": 0.5, "over 80%": 0.8 };
    const entry = ([label, share]: [string, number]) =>
        element("span", {}, element("i", { style: `background:${busyColour(share)}` }), label);
    return element("div.key", {}, ...Object.entries(bands).map(entry));
}

export function drawFlow(drawing: Drawing): Drawn {
    const picture = new FlowChart(drawing).picture();
    const save = () => {
        const markup = encodeURIComponent(new XMLSerializer().serializeToString(picture));
        download(`${drawing.spec.name}.svg`, `data:image/svg+xml;charset=utf-8,${markup}`);
    };
    drawing.tools.append(button("SVG", "Save as an image", save));
    const busy = drawing.frame.column(drawing.spec.busy);
    const hasKey = drawing.rows.some((row) => busy.has(row));
    return { content: element("div", {}, element("div.flow", { tabindex: 0 }, picture), hasKey && busyKey()) };
}
