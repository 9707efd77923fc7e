// Why the kernel is slow: each cause with its gain, evidence, advice and line.
import { fixed, printable, shortened } from "../data/format";
import { figure, type Drawing, type Drawn } from "../drawing";
import { linkTo, refocus } from "../state";
import { button, element, meter } from "../widgets/dom";
import { lineLink, placeOf } from "../widgets/line-link";
import { highlighted } from "./code";

const findingsAtOnce = 8;

function gain(drawing: Drawing, row: number): HTMLElement {
    const speedup = drawing.frame.column("speedup");
    const isAtLimit = drawing.frame.column("cause").text(row) === "at-limit";
    if (!speedup.has(row) || (isAtLimit && speedup.number(row) <= 1)) {
        return element(
            "div.gain.unknown",
            {},
            element("small", {}, isAtLimit ? "nothing to fix" : "gain not estimated"),
        );
    }
    const saved = 1 - 1 / speedup.number(row);
    const factor = figure({ ...drawing, spec: { ...drawing.spec, unit: undefined } }, speedup, row);
    factor.append(speedup.unit ? "" : "×");
    const words = element("small", {}, saved > 0 ? `${fixed(100 * saved, 0)}% less time` : "no gain");
    const title = "Estimated speed-up with this one cause fixed";
    return element(saved < 0.03 ? "div.gain.slight" : "div.gain", { title }, factor, meter(saved), words);
}

function kernelLink({ frame }: Drawing, row: number): HTMLElement | undefined {
    const [kernel, launch] = [printable(frame.column("kernel").text(row)), frame.column("launch").text(row)];
    const href = launch && linkTo(refocus({ launch }));
    return kernel ? element("a.place", { href, title: kernel }, shortened(kernel, 70)) : undefined;
}

function finding(drawing: Drawing, row: number): HTMLElement {
    const text = (name: string) => drawing.frame.column(name).text(row);
    const source = drawing.page.findLine(placeOf(drawing, row))?.source;
    const heading = element(
        "div.cause",
        {},
        element("h4", {}, printable(text("cause"))),
        drawing.scope !== "launch" && kernelLink(drawing, row),
        lineLink(drawing, placeOf(drawing, row)),
        source && element("code", {}, ...highlighted(source, false)),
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
    const more = button(`More of ${drawing.rows.length}`, "Show more findings", () => showMore(50));
    showMore(findingsAtOnce);
    return { content: element("div", {}, list, more) };
}
