import { extent, range } from "../data/frame";
import { element } from "./dom";

const mostBands = 170;

/** The heat of a whole listing, beside its scroll bar. A click goes to the hottest line of that band. */
export function heatStrip(heats: number[], goTo: (position: number) => void): HTMLElement {
    const size = Math.ceil(heats.length / mostBands);
    const [, highest] = extent(heats);
    const bands = range(Math.ceil(heats.length / size)).map((band) => {
        const members = heats.slice(band * size, (band + 1) * size);
        const [, peak] = extent(members);
        const made = element("i", { style: `opacity:${peak > 0 ? Math.sqrt(peak / highest) : 0}` });
        made.addEventListener("click", () => goTo(band * size + Math.max(0, members.indexOf(peak))));
        return made;
    });
    return element("div.heat-strip", { "aria-hidden": true, title: "Heat of the whole listing" }, ...bands);
}
