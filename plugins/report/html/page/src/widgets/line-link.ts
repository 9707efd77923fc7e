import { baseName, printable } from "../data/format";
import type { Drawing } from "../drawing";
import { linkTo, select } from "../state";
import { element } from "./dom";

/** A row's `file:line`, as a link if a listing has that line. */
export function lineLink({ frame, page }: Drawing, row: number, label?: string): HTMLElement | undefined {
    const [file = "", line = "", launch] = ["file", "line", "launch"].map((name) => frame.column(name).text(row));
    if (!file && !line) {
        return undefined;
    }
    const text = label ?? printable([file ? baseName(file) : "line", line].filter(Boolean).join(file ? ":" : " "));
    const view = page.findLine(file, line, launch)?.view;
    if (view === undefined) {
        return element("span.place", { title: printable(file) }, text);
    }
    const target = { file, line, view, ...(launch && { launch, input: undefined }) };
    const link = element("a.place", { href: linkTo(target), title: printable(file) }, text);
    link.addEventListener("click", (event) => {
        event.preventDefault();
        select({ view: undefined }, "replace"); // so that following the same link again scrolls again
        select(target);
    });
    return link;
}
