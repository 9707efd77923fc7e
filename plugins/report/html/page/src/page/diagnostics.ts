// What puts the figures in doubt, above them; and all that was skipped or missing, behind a button that counts it.
import { counted, formatNumber, printable } from "../data/format";
import { partOf, type Frame } from "../data/frame";
import type { Diagnostics } from "../data/report";
import { button, element } from "../widgets/dom";

const doubtsOnTop = 3;
const warningsOnTop = 2;

function entry(frame: Frame, row: number): HTMLElement {
    const text = (name: string) => printable(frame.column(name).text(row));
    const place = text("place").includes(text("input")) ? text("place") : `${text("input")} ${text("place")}`;
    const severity = element("span.severity", { "data-severity": text("severity") }, text("severity"));
    return element("li", {}, severity, element("div", {}, text("message"), element("small", {}, place)));
}

/** The doubts, and the first of the other warnings, which may be about the very figures below them. */
export function warnings({ doubts, counts, rows: slice }: Diagnostics): HTMLElement[] {
    const { frame, rows } = partOf(slice);
    const grave = counts.error + counts.warning;
    const first = rows.slice(0, Math.min(doubts, doubtsOnTop));
    const others = rows.slice(doubts, Math.min(doubts + warningsOnTop, grave));
    const rest = grave - first.length - others.length;
    const entries = (shown: number[]) => shown.map((row) => entry(frame, row));
    const more = rest > 0 && element("li.note", {}, `and ${formatNumber(rest)} more under Diagnostics`);
    return [
        element("ul.diagnostics.doubts", { "aria-label": "Doubts" }, ...entries(first)),
        element("ul.diagnostics.warnings", {}, ...entries(others), more),
    ];
}

export function diagnosticsButton({ counts, rows: slice }: Diagnostics): HTMLElement {
    const { frame, rows } = partOf(slice);
    const present = Object.entries(counts).filter(([, count]) => count > 0);
    const total = present.reduce((sum, [, count]) => sum + count, 0);
    const summary = present.map(([severity, count]) => counted(count, severity)).join(", ");
    const open = () => {
        const dialog = element(
            "dialog",
            { "aria-label": "Diagnostics" },
            element(
                "header",
                {},
                element("h2", {}, "Diagnostics"),
                button("Close", "Close", () => dialog.close()),
            ),
            element("p.note", {}, total > 0 ? `${summary}.` : "Nothing was skipped or missing."),
            total > rows.length &&
                element("p.note", {}, `The first ${formatNumber(rows.length)} are listed; JSON output has all.`),
            element("ul.diagnostics", {}, ...rows.map((row) => entry(frame, row))),
        );
        dialog.addEventListener("close", () => dialog.remove());
        document.body.append(dialog);
        dialog.showModal();
    };
    const opener = button("Diagnostics", `Diagnostics: ${summary || "none"}`, open);
    opener.append(element("span.severity", { "data-severity": present[0]?.[0] }, String(total)));
    return opener;
}
