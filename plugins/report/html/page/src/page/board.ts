// The views in their order: the kernels, the chosen launch's findings, then the others by section.
import { printable } from "../data/format";
import { groupBy, partOf } from "../data/frame";
import type { Report, View } from "../data/report";
import type { Focus, Run } from "../data/run";
import type { Drawing } from "../drawing";
import { isSameFile } from "../views/listing";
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
    const cards = element("div.cards", {}, ...slots.map((slot) => slot.element));
    return { title, slots, element: element("section", { "aria-label": title }, heading, cards) };
}

export class Board {
    readonly element = element("main");
    readonly sections: Section[];
    private readonly slots: Slot[];
    private readonly banner = element("div.banner");
    private readonly linesOf = new Map<string, Map<string, string[]>>();
    private focus: Focus = { launch: "", input: "", kernel: "" };

    constructor(
        report: Report,
        private readonly run: Run,
    ) {
        const orderOf = ({ spec }: View) => spec.order ?? 100;
        this.slots = [...report.views].sort((a, b) => orderOf(a) - orderOf(b)).map((view) => new Slot(view));
        const index = this.slots
            .filter(({ view }) => view.spec.table === "kernels" && view.rows.scope === "run")
            .slice(0, 1);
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
        const page = { focus: () => this.focus, listingOf: this.listingOf.bind(this) };
        if (focus.launch !== this.focus.launch || focus.input !== this.focus.input) {
            const hasDetails = (scope: string) => this.slots.some(({ view }) => view.rows.scope === scope);
            this.banner.replaceChildren(...launchBanner(this.run, focus, hasDetails));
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

    /** Source comes before machine code. */
    private listingOf(file: string, line: string, launch?: string): string | undefined {
        const focus = launch ? this.run.focus({ launch }) : this.focus;
        const listings = this.slots.map(({ view }) => view).filter(({ spec }) => spec.kind === "listing" && spec.line);
        listings.sort((a, b) => Number(Boolean(a.spec.address)) - Number(Boolean(b.spec.address)));
        const hasLine = (view: View) =>
            this.filesByLine(view, focus)
                .get(line)
                ?.some((at) => isSameFile(at, file));
        return line ? listings.find(hasLine)?.spec.name : undefined;
    }

    private filesByLine({ spec, rows: slice }: View, focus: Focus): Map<string, string[]> {
        const key = JSON.stringify([spec.name, { ...focus, run: "" }[slice.scope]]);
        let files = this.linesOf.get(key);
        if (!files) {
            const { frame, rows } = partOf(slice, focus);
            const [file, line] = [frame.column(spec.file), frame.column(spec.line)];
            const byLine = [...groupBy(rows, (row) => line.text(row))];
            files = new Map(byLine.map(([number, group]) => [number, group.map((row) => file.text(row))]));
            this.linesOf.set(key, files);
        }
        return files;
    }
}
