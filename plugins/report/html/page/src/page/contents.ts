// The list of views beside the page. It marks the one in sight, and unfolds only that one's section.
import { printable } from "../data/format";
import { goTo, linkTo } from "../state";
import { element } from "../widgets/dom";
import type { Section } from "./board";

const viewsListedWhole = 22;

export class Contents {
    readonly element = element("nav", { "aria-label": "Views" });
    private entries: { link: HTMLElement; card: Element }[] = [];

    constructor() {
        addEventListener("scroll", () => this.markCurrent(), { passive: true });
    }

    show(sections: Section[]): void {
        this.entries = [];
        const groups = sections.flatMap(({ title, slots }) => {
            const shown = slots.filter((slot) => !slot.isEmpty);
            const links = shown.map(({ view: { spec }, element: slot }) => {
                const link = this.link(spec.name, printable(spec.title));
                this.entries.push({ link, card: slot.firstElementChild ?? slot });
                return link;
            });
            const heading = shown[0] && this.link(shown[0].view.spec.name, title);
            const isRepeated = links.length === 1 && (title === "Kernels" || links[0]?.textContent === title);
            return heading
                ? [element("div.group", {}, heading, element("div", { hidden: isRepeated || undefined }, ...links))]
                : [];
        });
        this.element.classList.toggle("folded", this.entries.length > viewsListedWhole);
        this.element.replaceChildren(...groups);
        this.markCurrent();
    }

    private link(view: string, title: string): HTMLElement {
        const link = element("a", { href: linkTo({ view }), title }, title);
        link.addEventListener("click", (event) => {
            event.preventDefault();
            goTo({ view });
        });
        return link;
    }

    private markCurrent(): void {
        const current = this.entries.find(({ card }) => card.getBoundingClientRect().bottom > 140)?.link;
        for (const { link } of this.entries) {
            link.setAttribute("aria-current", String(link === current));
        }
    }
}
