import { baseName, printable } from "../data/format";
import type { Place } from "../data/line-index";
import type { Drawing } from "../drawing";
import { goTo, linkTo, type Selection } from "../state";
import { element } from "./dom";

export function placeOf({ frame }: Drawing, row: number): Place {
    const text = (name: string) => frame.column(name).text(row);
    return { file: text("file"), line: text("line"), launch: text("launch") };
}

/** `file:line` or the label, as a link if a listing has that place. */
export function lineLink({ page }: Drawing, place: Place, label?: string): HTMLElement | undefined {
    const { file, line, address, launch } = place;
    if (!file && !line && !address) {
        return undefined;
    }
    const text = label ?? printable([file ? baseName(file) : "line", line].filter(Boolean).join(file ? ":" : " "));
    const found = page.findLine(place);
    if (!found) {
        return element("span.place", { title: printable(file) }, text);
    }
    return pageLink({ ...found, ...(launch && { launch, input: undefined }) }, text, printable(found.file));
}

/** Leads to a view, even if that is the selected one already. */
export function pageLink(target: Selection, text: string, title: string): HTMLElement {
    const link = element("a.place", { href: linkTo(target), title }, text);
    link.addEventListener("click", (event) => {
        event.preventDefault();
        event.stopPropagation();
        goTo(target);
    });
    return link;
}
