// The views in their order: the run's answer, the kernels, the chosen launch's findings, then the others by section.
import { printable } from "../data/format";
import { Frame, groupBy } from "../data/frame";
import { LineIndex } from "../data/line-index";
import type { Report, View } from "../data/report";
import type { Focus, Run } from "../data/run";
import type { Drawing } from "../drawing";
import { isIndex } from "../views/table";
import { element, moveFocus } from "../widgets/dom";
import { cardsOf, followsTheme, missingCard } from "./card";
import { launchBanner } from "./launch";

const lastOpeningOrder = 5;

/** The place of a view's cards. They stay as they are until the focus that they were drawn for changes. */
class Slot {
    readonly element = element("div.slot");
    private drawnFor: string | undefined;
    private life = new AbortController();

    constructor(readonly view: View) {}

    get isEmpty(): boolean {
        return this.element.childElementCount === 0;
    }

    /** `said` has the sentences about missing rows that earlier views have shown. */
    update(page: Drawing["page"], theme: string, said: Set<string>): void {
        const { view } = this;
        const focus = { ...page.focus(), run: "" };
        const scopes = [view.rows, ...Object.values(view.sides)].map(({ scope }) => scope);
        const keys = scopes.map((scope) => [focus[scope], scope === "kernel" && focus.input]);
        const key = JSON.stringify([keys, followsTheme(view) && theme]);
        if (key !== this.drawnFor || this.element.querySelector(".missing")) {
            this.drawnFor = key;
            this.life.abort();
            this.life = new AbortController();
            this.element.replaceChildren(...cardsOf(view, page, this.life.signal));
        }
        const { missing } = view.spec;
        const scope = view.rows.scope;
        const wasLeftOut = scope !== "run" && page.run.lacksDetails(scope, focus[scope]);
        if (this.isEmpty && missing && !wasLeftOut && !said.has(missing)) {
            said.add(missing);
            this.element.append(missingCard(view.spec));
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

/** The timeline that marks gaps of that cause. */
function timelineOf(views: View[], cause: string): string | undefined {
    const marksIt = ({ spec, sides }: View) =>
        new Frame(sides.gaps?.columns ?? []).column(spec.gaps?.label).data.words?.includes(cause);
    return views.find(marksIt)?.spec.name;
}

export class Board {
    readonly element = element("main");
    readonly sections: Section[];
    private readonly slots: Slot[];
    private readonly banner = element("div.banner");
    readonly page: Drawing["page"];
    private focus: Focus = { launch: "", input: "", kernel: "" };

    constructor({ views }: Report, run: Run) {
        const lines = new LineIndex(views);
        this.page = {
            run,
            focus: () => this.focus,
            findLine: (place) => lines.find(place, place.launch ? run.focus(place) : this.focus),
            findGaps: (cause) => timelineOf(views, cause),
            showLaunch: () => this.showLaunch(),
        };
        const orderOf = ({ spec }: View) => spec.order ?? 100;
        this.slots = [...views].sort((a, b) => orderOf(a) - orderOf(b)).map((view) => new Slot(view));
        let left = this.slots;
        const take = (isWanted: (view: View) => boolean) => {
            const taken = left.filter(({ view }) => isWanted(view));
            left = left.filter((slot) => !taken.includes(slot));
            return taken;
        };
        const index = take((view) => view === views.find(isIndex));
        const opening = take((view) => ["run", "input"].includes(view.rows.scope) && orderOf(view) <= lastOpeningOrder);
        const answer = take(
            ({ spec, rows }) =>
                ["launch", "kernel"].includes(rows.scope) && (spec.kind === "findings" || !spec.section),
        );
        const named = [...groupBy(left, ({ view }) => printable(view.spec.section ?? "") || "Overview")];
        this.sections = [
            section("Run", opening, false),
            section("Kernels", index, false),
            section("Launch", answer, this.banner),
            ...named.map(([title, slots]) => section(title, slots, element("h2", {}, title))),
        ];
        this.element.append(...this.sections.map((made) => made.element));
    }

    show(focus: Focus, theme: string): void {
        if (focus.launch !== this.focus.launch || focus.input !== this.focus.input) {
            this.banner.replaceChildren(...launchBanner(this.page.run, focus));
        }
        this.focus = focus;
        const said = new Set<string>();
        this.slots.forEach((slot) => slot.update(this.page, theme, said));
        for (const { element: made, slots } of this.sections) {
            const hasBanner = made.contains(this.banner) && this.banner.childElementCount > 0;
            made.hidden = !hasBanner && slots.every((slot) => slot.isEmpty);
        }
    }

    showLaunch(): void {
        moveFocus(this.banner);
    }

    cardOf(name: string): HTMLElement | undefined {
        const slot = this.slots.find(({ view }) => view.spec.name === name);
        return slot?.element.querySelector<HTMLElement>(".card") ?? undefined;
    }
}
