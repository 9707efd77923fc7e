// A view in its frame: title, tools, note and drawing.
import { drawBars } from "../charts/bars";
import { drawHeatmap } from "../charts/heatmap";
import { drawLines } from "../charts/lines";
import { drawRoofline } from "../charts/roofline";
import { drawScatter } from "../charts/scatter";
import { drawStacked } from "../charts/stacked";
import { drawTimeline } from "../charts/timeline";
import { counted, formatNumber, printable, shortened } from "../data/format";
import { groupRows, partOf, type Part } from "../data/frame";
import type { SideKey, Spec, View } from "../data/report";
import { titleOf, type Drawing, type Drawn } from "../drawing";
import { drawFindings } from "../views/findings";
import { drawFlow } from "../views/flow";
import { drawListing } from "../views/listing";
import { drawStatements } from "../views/statements";
import { drawTable } from "../views/table";
import { drawTree } from "../views/tree";
import { button, element, moveFocus } from "../widgets/dom";

interface Kind {
    draw(drawing: Drawing): Drawn;
    /** Whether its rows can be shown as a table instead. */
    isChart?: boolean;
}

/** A kind that a later plugin invents is shown as a table. */
const table: Kind = { draw: drawTable };
const kinds = new Map<string, Kind>([
    ["findings", { draw: drawFindings }],
    ["text", { draw: drawStatements }],
    ["tree", { draw: drawTree }],
    ["listing", { draw: drawListing }],
    ["flow", { draw: drawFlow, isChart: true }],
    ["bars", { draw: drawBars, isChart: true }],
    ["lines", { draw: drawLines, isChart: true }],
    ["stacked", { draw: drawStacked, isChart: true }],
    ["heatmap", { draw: drawHeatmap, isChart: true }],
    ["scatter", { draw: drawScatter, isChart: true }],
    ["roofline", { draw: drawRoofline, isChart: true }],
    ["timeline", { draw: drawTimeline, isChart: true }],
]);

const cardsOfASplit = 24;

function lacksValues({ spec, frame, rows }: Drawing): boolean {
    const columns = frame.pick(spec.values ?? [spec.value ?? spec.y ?? ""]);
    return spec.kind !== "flow" && columns.length > 0 && !columns.some((column) => rows.some((row) => column.has(row)));
}

const allAbsent = "Nothing to draw: every value is absent.";

function nothingToDraw(): Drawn {
    return { content: element("p.note", {}, allAbsent), compact: true };
}

function dataSwitch(drawing: Drawing, chart: Element): HTMLElement {
    let rows: Element | undefined;
    const toggle = button("Data", "Show the figures as a table", () => {
        const spec = { ...drawing.spec, table: "", pivot: undefined, columns: undefined };
        rows ??= drawTable({ ...drawing, spec, isPassive: true, tools: element("div") }).content;
        const showsRows = chart.toggleAttribute("hidden");
        toggle.setAttribute("aria-pressed", String(showsRows));
        rows.toggleAttribute("hidden", !showsRows);
        chart.after(rows);
    });
    return toggle;
}

/** Which launches a card's figures are about. */
function about({ scope, page }: Drawing): string {
    const { launch, kernel } = page.focus();
    if (scope === "kernel") {
        const count = page.run.kernels.get(kernel)?.launches ?? 1;
        const inThisInput = page.run.launchesOf.get(kernel)?.filter(({ input }) => input === page.focus().input);
        return counted(page.run.inputs.length > 1 ? (inThisInput?.length ?? count) : count, "launch", "launches");
    }
    return scope === "launch" && launch ? `launch ${launch}` : "";
}

function card(kind: Kind, given: Omit<Drawing, "tools">, notes: string[]): HTMLElement {
    const drawing = { ...given, tools: element("div.tools") };
    const { content, compact } = kind.isChart && lacksValues(drawing) ? nothingToDraw() : kind.draw(drawing);
    if (kind.isChart) {
        drawing.tools.append(dataSwitch(drawing, content));
    }
    const { spec, scope, title } = drawing;
    const subject = about(drawing) && element("small", { "data-scope": scope }, about(drawing));
    return element(
        compact ? "article.card.compact" : "article.card",
        { "data-view": spec.name, "data-kind": spec.kind },
        element("header", {}, element("h3", {}, title, subject), drawing.tools),
        ...notes.map((note) => element("p.note", {}, note)),
        content,
    );
}

function thinningNote({ kept }: View, { rows, total }: Part): string {
    const counts = `${formatNumber(rows.length)} of ${formatNumber(total)} rows`;
    return rows.length < total ? `Thinned to ${counts}: ${kept}. JSON and CSV output has all.` : "";
}

/** Whether it is painted in the theme's colours, where the style sheet cannot change them. */
export function followsTheme({ spec }: View): boolean {
    return kinds.get(spec.kind)?.isChart ?? false;
}

/** In place of a view that has no rows in focus, the sentence that says why. */
export function missingCard({ name, title, missing = "" }: Spec): HTMLElement {
    const heading = element("header", {}, element("h3", {}, printable(title)));
    return element("article.card.missing", { "data-view": name }, heading, element("p", {}, printable(missing)));
}

/** None if the view has no rows in focus; several if it is split. */
export function cardsOf(view: View, page: Drawing["page"], signal: AbortSignal): HTMLElement[] {
    const { spec } = view;
    const kind = kinds.get(spec.kind) ?? table;
    const part = partOf(view.rows, page.focus());
    if (spec.kind === "timeline" && part.rows.length === 0 && part.total > 0) {
        return [missingCard({ ...spec, missing: allAbsent })];
    }
    const whole = {
        spec,
        scope: view.rows.scope,
        frame: part.frame,
        layout: view.layout,
        side: (key: SideKey) => partOf(view.sides[key], page.focus()),
        page,
        signal,
    };
    const by = part.frame.column(spec.split);
    const groups = [...groupRows(part.rows, by)];
    const cardsFrom = (first: number): HTMLElement[] => {
        const cards = groups.slice(first, first + cardsOfASplit).map(([name, rows], at) => {
            const isImplied = by.name === "input" && groups.length === 1;
            const named = name && !by.isText ? `${titleOf(whole, by)} ${name}` : shortened(by.brief(rows[0] ?? 0), 80);
            const value = isImplied ? "" : named;
            const title = printable([spec.title, value].filter(Boolean).join(": "));
            const notes = [first + at === 0 ? printable(spec.note ?? "") : "", thinningNote(view, part)];
            return card(kind, { ...whole, rows, title }, notes.filter(Boolean));
        });
        const next = first + cards.length;
        const more = button(`${groups.length - next} more`, `Show more of ${spec.title}`, () => {
            const added = cardsFrom(next);
            holder.replaceWith(...added);
            moveFocus(added[0] ?? holder);
        });
        const holder = element("div.more", {}, more);
        return next < groups.length ? [...cards, holder] : cards;
    };
    return cardsFrom(0);
}
