// The views in their order: the kernels, the chosen launch's findings, then the others by section.
import { printable } from "../data/format";
import { groupBy } from "../data/frame";
import { LineIndex } from "../data/line-index";
import type { Report, View } from "../data/report";
import type { Focus, Run } from "../data/run";
import type { Drawing } from "../drawing";

import { isIndex } from "../views/table";
import { element } from "../widgets/dom";
import { cardsOf } from "./card";
import { launchBanner } from "./launch";

/** The place of a view's cards. They stay as they are until the focus that they were drawn for changes. */
class Slot {
    readonly element = element("div.slot");
    private drawnFor: string | undefined;
    private life = new AbortController();

    constructor(readonly view: View) {}

    get isEmpty(): boolean {
        return this.element.childElementCount === 0;
    }

    update(page: Drawing["page"], theme: string): void {
        const focus = { ...page.focus(), run: "" };
        const key = JSON.stringify([focus[this.view.rows.scope], focus[this.view.side.scope], theme]);
        if (key !== this.drawnFor) {
            this.drawnFor = key;
            this.life.abort();
            this.life = new AbortController();
            this.element.replaceChildren(...cardsOf(this.view, page, this.life.signal));
        }
    }
}

export interface Section {
    title: string;
    element: HTMLElement;
    slots: Slot[];
}

function section(title: string, slots: Slot[], heading: HTMLElement | false): Section {
    // Listings follow each other's selection, so they share a row that no other card enters.
    const listings = slots.filter(({ view }) => view.spec.kind === "listing");
    const row = element("div.cards.listings", {}, ...listings.map((slot) => slot.element));
    const placed = slots.map((slot) => (listings.includes(slot) ? slot === listings[0] && row : slot.element));
    const cards = element("div.cards", {}, ...placed);
    return { title, slots, element: element("section", { "aria-label": title }, heading, cards) };
}

export class Board {
    readonly element = element("main");
    readonly sections: Section[];
    private readonly slots: Slot[];
    private readonly banner = element("div.banner");
    private readonly lines: LineIndex;
    private focus: Focus = { launch: "", input: "", kernel: "" };

    constructor(
        report: Report,
        private readonly run: Run,
    ) {
        this.lines = new LineIndex(report.views);
        const orderOf = ({ spec }: View) => spec.order ?? 100;
        this.slots = [...report.views].sort((a, b) => orderOf(a) - orderOf(b)).map((view) => new Slot(view));
        const index = this.slots.filter(({ view }) => isIndex(view)).slice(0, 1);
        const isAnswer = ({ view: { spec, rows } }: Slot) =>
            rows.scope === "launch" && (spec.kind === "findings" || !spec.section);
        const others = this.slots.filter((slot) => !index.includes(slot) && !isAnswer(slot));
        const named = [...groupBy(others, ({ view }) => printable(view.spec.section ?? "") || "Overview")];
        this.sections = [
            section("Kernels", index, false),
            section("Launch", this.slots.filter(isAnswer), this.banner),
            ...named.map(([title, slots]) => section(title, slots, element("h2", {}, title))),
        ];
        this.element.append(...this.sections.map((made) => made.element));
    }

    show(focus: Focus, theme: string): void {
        const page: Drawing["page"] = {
            focus: () => this.focus,
            findLine: (place) => this.lines.find(place, place.launch ? this.run.focus(place) : this.focus),
            showLaunch: () => this.banner.scrollIntoView(),
        };
        if (focus.launch !== this.focus.launch || focus.input !== this.focus.input) {
            this.banner.replaceChildren(...launchBanner(this.run, focus));
        }
        this.focus = focus;
        this.slots.forEach((slot) => slot.update(page, theme));
        for (const { element: made, slots } of this.sections) {
            const hasBanner = made.contains(this.banner) && this.banner.childElementCount > 0;
            made.hidden = !hasBanner && slots.every((slot) => slot.isEmpty);
        }
    }

    cardOf(name: string): Element | undefined {
        return this.slots.find(({ view }) => view.spec.name === name)?.element.firstElementChild ?? undefined;
    }
}
