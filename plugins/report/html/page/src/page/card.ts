// A view in its frame: title, tools, note and drawing.
import { drawBars } from "../charts/bars";
import { drawHeatmap } from "../charts/heatmap";
import { drawLines } from "../charts/lines";
import { drawRoofline } from "../charts/roofline";
import { drawScatter } from "../charts/scatter";
import { drawStacked } from "../charts/stacked";
import { drawTimeline } from "../charts/timeline";
import { formatNumber, printable, shortened } from "../data/format";
import { groupRows, partOf, type Part } from "../data/frame";
import type { View } from "../data/report";
import { titleOf, type Drawing, type Drawn } from "../drawing";
import { drawFindings } from "../views/findings";
import { drawFlow } from "../views/flow";
import { drawListing } from "../views/listing";
import { drawTable } from "../views/table";
import { drawTree } from "../views/tree";
import { button, element } from "../widgets/dom";

interface Kind {
    draw(drawing: Drawing): Drawn;
    /** Whether its rows can be shown as a table instead. */
    isChart?: boolean;
    /** Which rows the reporter keeps when there are too many. */
    kept?: string;
}

/** A kind that a later plugin invents is shown as a table. */
const table: Kind = { draw: drawTable };
const kinds = new Map<string, Kind>([
    ["findings", { draw: drawFindings }],
    ["tree", { draw: drawTree }],
    ["listing", { draw: drawListing, kept: "the hottest lines" }],
    ["flow", { draw: drawFlow, isChart: true }],
    ["bars", { draw: drawBars, isChart: true }],
    ["lines", { draw: drawLines, isChart: true, kept: "the lowest and highest of each stretch" }],
    ["stacked", { draw: drawStacked, isChart: true, kept: "evenly spaced stacks" }],
    ["heatmap", { draw: drawHeatmap, isChart: true, kept: "evenly spaced samples" }],
    ["scatter", { draw: drawScatter, isChart: true, kept: "an even sample" }],
    ["roofline", { draw: drawRoofline, isChart: true, kept: "an even sample" }],
    ["timeline", { draw: drawTimeline, isChart: true, kept: "the longest span of each stretch" }],
]);

const cardsOfASplit = 24;

function lacksValues({ spec, frame, rows }: Drawing): boolean {
    const columns = frame.pick(spec.values ?? [spec.value ?? spec.y ?? ""]);
    return spec.kind !== "flow" && columns.length > 0 && !columns.some((column) => rows.some((row) => column.has(row)));
}

function nothingToDraw(): Drawn {
    return { content: element("p.note", {}, "Nothing to draw: every value is absent."), compact: true };
}

function dataSwitch(drawing: Drawing, chart: Element): HTMLElement {
    let rows: Element | undefined;
    const toggle = button("Data", "Show the figures as a table", () => {
        const spec = { ...drawing.spec, table: "", pivot: undefined, columns: undefined };
        rows ??= drawTable({ ...drawing, spec, tools: element("div") }).content;
        const showsRows = chart.toggleAttribute("hidden");
        toggle.setAttribute("aria-pressed", String(showsRows));
        rows.toggleAttribute("hidden", !showsRows);
        chart.after(rows);
    });
    return toggle;
}

function card(kind: Kind, given: Omit<Drawing, "tools">, notes: string[]): HTMLElement {
    const drawing = { ...given, tools: element("div.tools") };
    const { content, compact } = kind.isChart && lacksValues(drawing) ? nothingToDraw() : kind.draw(drawing);
    if (kind.isChart) {
        drawing.tools.append(dataSwitch(drawing, content));
    }
    const { spec, scope, title, page } = drawing;
    const about = scope === "launch" && page.focus().launch && `launch ${page.focus().launch}`;
    return element(
        compact ? "article.card.compact" : "article.card",
        { "data-view": spec.name, "data-kind": spec.kind },
        element("header", {}, element("h3", {}, title, about && element("small", {}, about)), drawing.tools),
        ...notes.map((note) => element("p.note", {}, note)),
        content,
    );
}

function thinningNote(kind: Kind, { rows, total }: Part): string {
    const counts = `${formatNumber(rows.length)} of ${formatNumber(total)} rows`;
    return rows.length < total ? `Thinned to ${counts}: ${kind.kept ?? "the first"}. JSON and CSV output has all.` : "";
}

/** None if the view has no rows in focus; several if it is split. */
export function cardsOf(view: View, page: Drawing["page"], signal: AbortSignal): HTMLElement[] {
    const { spec } = view;
    const kind = kinds.get(spec.kind) ?? table;
    const part = partOf(view.rows, page.focus());
    const whole = {
        spec,
        scope: view.rows.scope,
        frame: part.frame,
        side: partOf(view.side, page.focus()),
        page,
        signal,
    };
    const by = part.frame.column(spec.split);
    const groups = [...groupRows(part.rows, by)];
    const cardsFrom = (first: number): HTMLElement[] => {
        const cards = groups.slice(first, first + cardsOfASplit).map(([name, rows], at) => {
            const isImplied = by.name === "input" && groups.length === 1;
            const value = isImplied ? "" : name && !by.isText ? `${titleOf(whole, by)} ${name}` : shortened(name, 80);
            const title = printable([spec.title, value].filter(Boolean).join(": "));
            const notes = [first + at === 0 ? printable(spec.note ?? "") : "", thinningNote(kind, part)];
            return card(kind, { ...whole, rows, title }, notes.filter(Boolean));
        });
        const next = first + cards.length;
        const more = button(`${groups.length - next} more`, `Show more of ${spec.title}`, () => {
            holder.replaceWith(...cardsFrom(next));
        });
        const holder = element("div.more", {}, more);
        return next < groups.length ? [...cards, holder] : cards;
    };
    return cardsFrom(0);
}
