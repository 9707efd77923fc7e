// Builds the page from the embedded report, and keeps it in step with the selection.
import { loadReport } from "./data/report";
import { Run } from "./data/run";
import { Board } from "./page/board";
import { Contents } from "./page/contents";
import { warnings } from "./page/diagnostics";
import { describeInputs, TopBar } from "./page/top-bar";
import { onSelect, selection } from "./state";
import { element } from "./widgets/dom";

const report = loadReport();
const run = new Run(report);
const [topBar, contents, board] = [new TopBar(report, run), new Contents(), new Board(report, run)];
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const shown: { state?: string; view?: string } = {};

function footer(): HTMLElement {
    const bases = ["measured", "derived", "assumed"].map((basis) => element("span", { "data-basis": basis }, basis));
    return element(
        "footer",
        {},
        element("span.bases", { title: "How figures are written, by their basis" }, ...bases),
        element("span.version", {}, `stallscope ${report.run.version}`),
    );
}

function update(): void {
    const wanted = selection();
    const focus = run.focus(wanted);
    const theme = (wanted.theme ? wanted.theme === "dark" : prefersDark.matches) ? "dark" : "light";
    const state = JSON.stringify([focus, theme]);
    if (state !== shown.state) {
        document.documentElement.dataset.theme = theme;
        topBar.show(focus);
        board.show(focus, theme);
        contents.show(board.sections);
    }
    if (wanted.view !== undefined && wanted.view !== shown.view) {
        const card = board.cardOf(wanted.view);
        card?.scrollIntoView();
        card?.querySelector<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
    }
    Object.assign(shown, { state, view: wanted.view });
}

document.title = [describeInputs(run), "stallscope"].filter(Boolean).join(" · ");
board.element.prepend(warnings(report.run.diagnostics));
board.element.append(footer());
document.body.append(topBar.element, element("div.layout", {}, contents.element, board.element));
onSelect(update);
prefersDark.addEventListener("change", update);
update();
performance.mark("drawn");
