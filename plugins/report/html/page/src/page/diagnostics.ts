// What was skipped or missing, behind a button that counts it.
import { counted, formatNumber, printable } from "../data/format";
import { groupRows, partOf, type Frame } from "../data/frame";
import type { Slice } from "../data/report";
import { button, element } from "../widgets/dom";

const severities = ["error", "warning", "note"];
const mostListed = 1000;
const warningsOnTop = 2;

function entry(frame: Frame, row: number): HTMLElement {
    const text = (name: string) => printable(frame.column(name).text(row));
    const place = text("place").includes(text("input")) ? text("place") : `${text("input")} ${text("place")}`;
    const severity = element("span.severity", { "data-severity": text("severity") }, text("severity"));
    return element("li", {}, severity, element("div", {}, text("message"), element("small", {}, place)));
}

/** The first errors and warnings, which may be about the very figures below them. */
export function warnings(slice: Slice): HTMLElement {
    const { frame, rows } = partOf(slice);
    const bySeverity = groupRows(rows, frame.column("severity"));
    const grave = ["error", "warning"].flatMap((severity) => bySeverity.get(severity) ?? []);
    const rest = grave.length - warningsOnTop;
    return element(
        "ul.diagnostics.warnings",
        {},
        ...grave.slice(0, warningsOnTop).map((row) => entry(frame, row)),
        rest > 0 && element("li.note", {}, `and ${formatNumber(rest)} more under Diagnostics`),
    );
}

export function diagnosticsButton(slice: Slice): HTMLElement {
    const { frame, rows } = partOf(slice);
    const groups = [...groupRows(rows, frame.column("severity"))];
    groups.sort(([a], [b]) => severities.indexOf(a) - severities.indexOf(b));
    const summary = groups.map(([severity, members]) => counted(members.length, severity)).join(", ");
    const open = () => {
        const listed = groups.flatMap(([, members]) => members).slice(0, mostListed);
        const dialog = element(
            "dialog",
            { "aria-label": "Diagnostics" },
            element(
                "header",
                {},
                element("h2", {}, "Diagnostics"),
                button("Close", "Close", () => dialog.close()),
            ),
            element("p.note", {}, rows.length > 0 ? `${summary}.` : "Nothing was skipped or missing."),
            rows.length > mostListed &&
                element("p.note", {}, `The first ${mostListed} are listed; JSON output has all.`),
            element("ul.diagnostics", {}, ...listed.map((row) => entry(frame, row))),
        );
        dialog.addEventListener("close", () => dialog.remove());
        document.body.append(dialog);
        dialog.showModal();
    };
    const opener = button("Diagnostics", `Diagnostics: ${summary || "none"}`, open);
    opener.append(element("span.severity", { "data-severity": groups[0]?.[0] }, String(rows.length)));
    return opener;
}
