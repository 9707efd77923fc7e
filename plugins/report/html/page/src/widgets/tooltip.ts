// What a chart says about the thing under the pointer.
import { printable, shortened } from "../data/format";
import { element } from "./dom";

export interface TipLine {
    name: string;
    value: string;
    colour?: string;
}

const mostLines = 16;

export function tip(title: string, lines: TipLine[]): HTMLElement {
    const shown = lines
        .slice(0, mostLines)
        .flatMap(({ name, value, colour }) => [
            element(
                "span",
                {},
                colour && element("i", { style: `background:${colour}` }),
                shortened(printable(name), 60),
            ),
            element("b", {}, value),
        ]);
    const more = lines.length > mostLines && element("span", {}, `and ${lines.length - mostLines} more`);
    return element("div.tip", {}, title && element("strong", {}, shortened(printable(title), 200)), ...shown, more);
}

const floating = element("div.floating", { role: "tooltip" });

/** Shows the tip beside the pointer, or with none hides it. */
export function floatTip(content?: HTMLElement, pointer = { clientX: 0, clientY: 0 }): void {
    if (!content) {
        floating.remove();
        return;
    }
    floating.replaceChildren(content);
    document.body.append(floating);
    const place = (at: number, size: number, room: number) =>
        `${Math.max(0, at + 14 + size < room ? at + 14 : at - 14 - size)}px`;
    floating.style.left = place(pointer.clientX, floating.offsetWidth, document.documentElement.clientWidth);
    floating.style.top = place(pointer.clientY, floating.offsetHeight, innerHeight);
}
