// Builds the page from the embedded report, and keeps it in step with the selection.
import { printable, shortened } from "./data/format";
import { loadReport } from "./data/report";
import { Run, type Focus } from "./data/run";
import { Board } from "./page/board";
import { Contents } from "./page/contents";
import { warnings } from "./page/diagnostics";
import { describeInputs, TopBar } from "./page/top-bar";
import { onSelect, selection, type Selection } from "./state";
import { element, moveFocus } from "./widgets/dom";

const report = loadReport();
const run = new Run(report);
const [topBar, contents, board] = [new TopBar(report, run), new Contents(), new Board(report, run)];
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const notice = element("p.notice", { role: "status" });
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

/** Says what the URL asks for that the report does not have. */
function notFound({ launch, input, view, file = "", line = "", address }: Selection, focus: Focus): string {
    const lacked = [
        launch && launch !== focus.launch && `launch ${launch}`,
        input && !run.inputs.includes(input) && `input ${input}`,
        view && !board.cardOf(view) && `view "${view}" here`,
        (line || address) && !board.page.findLine({ file, line, address }) && `listing of that line or address`,
    ].filter((what) => typeof what === "string" && what !== "");
    const instead = launch && launch !== focus.launch && focus.launch ? ` It shows launch ${focus.launch}.` : "";
    return lacked.length > 0
        ? `This report has no ${shortened(printable(lacked.join(" and no ")), 200)}.${instead}`
        : "";
}

function update(): void {
    const wanted = selection();
    const focus = run.focus(wanted);
    const theme = (wanted.theme ? wanted.theme === "dark" : prefersDark.matches) ? "dark" : "light";
    const state = JSON.stringify([focus, theme]);
    const focused = document.activeElement;
    if (state !== shown.state) {
        document.documentElement.dataset.theme = theme;
        topBar.show(focus);
        board.show(focus, theme);
        contents.show(board.sections);
    }
    notice.textContent = notFound(wanted, focus);
    notice.hidden = notice.textContent === "";
    const card = wanted.view !== undefined && wanted.view !== shown.view ? board.cardOf(wanted.view) : undefined;
    if (card) {
        moveFocus(card);
    } else if (focused?.isConnected === false) {
        board.showLaunch(); // or the keyboard would start again at the top
    }
    Object.assign(shown, { state, view: wanted.view });
}

document.title = [describeInputs(run), "stallscope"].filter(Boolean).join(" · ");
board.element.prepend(...warnings(report.run.diagnostics), notice);
board.element.append(footer());
document.body.append(topBar.element, element("div.layout", {}, contents.element, board.element));
onSelect(update);
prefersDark.addEventListener("change", update);
update();
performance.mark("drawn");
