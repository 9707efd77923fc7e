// Why the kernel is slow: each cause with its gain, evidence, advice and line.
import { baseName, fixed, formatRange, printable } from "../data/format";
import { groupRows } from "../data/frame";
import { cellText, figure, type Drawing, type Drawn } from "../drawing";
import { linkTo, refocus } from "../state";
import { button, element, meter, moveFocus } from "../widgets/dom";
import { lineLink, pageLink, placeOf } from "../widgets/line-link";
import { highlighted } from "./code";

const findingsAtOnce = 8;
const noFixes = new Map([
    ["at-limit", "nothing to fix"],
    ["gpu-bound", "look at the kernels"],
]);

function gain(drawing: Drawing, row: number): HTMLElement {
    const speedup = drawing.frame.column("speedup");
    const noFix = noFixes.get(drawing.frame.column("cause").text(row));
    if (!speedup.has(row) || (noFix && speedup.number(row) <= 1)) {
        return element("div.gain.unknown", {}, element("small", {}, noFix ?? "gain not estimated"));
    }
    const saved = 1 - 1 / speedup.number(row);
    const factor = figure({ ...drawing, spec: { ...drawing.spec, unit: undefined } }, speedup, row);
    factor.append(speedup.unit ? "" : "×");
    const words = element("small", {}, saved > 0 ? `${fixed(100 * saved, 0)}% less time` : "no gain");
    const end = (name: string) => drawing.frame.column(name).number(row);
    const range = formatRange(end("speedup_low"), end("speedup_high"), "x");
    const likely = range && element("small.range", { title: "Four fixes in five gain this much" }, `likely ${range}`);
    const isSlight = speedup.number(row) < (drawing.spec.worthwhile ?? 1);
    const title = "Estimated speed-up with this one cause fixed";
    return element(isSlight ? "div.gain.slight" : "div.gain", { title }, factor, meter(saved), words, likely);
}

/** Whose finding it is, where the view's scope does not say. */
function owners({ frame, rows, scope }: Drawing, row: number): HTMLElement[] {
    const text = (name: string) => printable(frame.column(name).text(row));
    const hasSeveralInputs = groupRows(rows, frame.column("input")).size > 1;
    const names = [
        hasSeveralInputs && baseName(text("input")),
        text("process_rank") && `rank ${text("process_rank")}`,
        text("function"),
    ];
    const href = text("launch") && linkTo(refocus({ launch: text("launch") }));
    const kernel = printable(frame.column("kernel").brief(row));
    return [
        ...(kernel && scope !== "launch" ? [element(href ? "a.place" : "span.place", { href }, kernel)] : []),
        ...names.flatMap((name) => (name ? [element("span.place", {}, name)] : [])),
    ];
}

/** Its line with that line's text or, without line information, its instruction. */
function code(drawing: Drawing, row: number): (HTMLElement | undefined)[] {
    const text = (name: string) => drawing.frame.column(name).text(row).trim();
    const address = drawing.frame.column("address");
    const place = placeOf(drawing, row);
    const link =
        place.line || !address.has(row)
            ? lineLink(drawing, place)
            : lineLink(drawing, { ...place, address: address.text(row) }, cellText(drawing, address, row));
    const source = text("source") || drawing.page.findLine(place)?.source;
    const shown = source || text("instruction");
    return [link, shown ? element("code", { title: printable(shown) }, ...highlighted(shown, !source)) : undefined];
}

function finding(drawing: Drawing, row: number): HTMLElement {
    const text = (name: string) => drawing.frame.column(name).text(row);
    const timeline = drawing.page.findGaps(text("cause"));
    const heading = element(
        "div.cause",
        {},
        element("h4", {}, printable(text("cause"))),
        ...owners(drawing, row),
        ...code(drawing, row),
        timeline && pageLink({ view: timeline, gap: text("cause") }, "on the timeline", "Zoom to its longest gap"),
    );
    const working = text("explanation").split("\n").map(printable).join("\n");
    const body = element(
        "div",
        {},
        heading,
        text("evidence") && element("p.evidence", {}, printable(text("evidence"))),
        text("advice") && element("p.advice", {}, printable(text("advice"))),
        working &&
            element("details", {}, element("summary", {}, "How this was estimated"), element("pre", {}, working)),
    );
    return element("li.finding", { "data-cause": text("cause") }, gain(drawing, row), body);
}

export function drawFindings(drawing: Drawing): Drawn {
    const list = element("ol.findings");
    const showMore = (count: number) => {
        const shown = list.childElementCount;
        list.append(...drawing.rows.slice(shown, shown + count).map((row) => finding(drawing, row)));
        more.hidden = list.childElementCount === drawing.rows.length;
    };
    const more = button(`More of ${drawing.rows.length}`, "Show more findings", () => {
        const shown = list.childElementCount;
        showMore(50);
        moveFocus(list.children[shown] as HTMLElement);
    });
    showMore(findingsAtOnce);
    return { content: element("div", {}, list, more) };
}
