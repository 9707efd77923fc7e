// Sentences that sum up, such as a comparison's verdict; or commands to copy.
import { printable } from "../data/format";
import type { Drawing, Drawn } from "../drawing";
import { element } from "../widgets/dom";

export function drawStatements({ spec, frame, rows }: Drawing): Drawn {
    const [text, tone] = [frame.column(spec.text), frame.column(spec.tone)];
    const statement = (row: number) =>
        element(
            spec.code ? "p.command" : spec.tone ? "p.statement" : "p.sentence",
            { "data-verdict": tone.text(row) },
            printable(text.text(row)),
        );
    return { content: element("div", {}, ...rows.slice(0, 100).map(statement)) };
}
