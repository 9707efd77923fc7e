import { baseName, printable } from "../data/format";
import type { Drawing } from "../drawing";
import { goTo, linkTo } from "../state";
import { element } from "./dom";

interface Place {
    file: string;
    line: string;
    launch?: string;
}

export function placeOf({ frame }: Drawing, row: number): Place {
    const text = (name: string) => frame.column(name).text(row);
    return { file: text("file"), line: text("line"), launch: text("launch") };
}

/** `file:line`, as a link if a listing has that line. */
export function lineLink({ page }: Drawing, { file, line, launch }: Place, label?: string): HTMLElement | undefined {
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
        goTo(target);
    });
    return link;
}
