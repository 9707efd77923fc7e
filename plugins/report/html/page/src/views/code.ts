// Light colouring that suits any C-like source or assembly.
import { printable } from "../data/format";
import { element, type Child } from "../widgets/dom";

const keywords =
    "if|else|for|while|do|return|break|continue|switch|case|const|void|int|float|double|unsigned|bool|auto|struct|" +
    "template|typename|static|def|__\\w+__";
const comment = String.raw`(?<comment>\/\/.*|\/\*.*?\*\/|(?<=^|\s)# .*)`;
const literal = String.raw`(?<literal>(?<![\w.])(?:0x[\da-fA-F]+|\d+\.?\d*f?)\b)`;
const sourceTokens = new RegExp(String.raw`${comment}|${literal}|(?<keyword>\b(?:${keywords})\b)`, "g");
// The mnemonic is the first word, after any predicate.
const machineTokens = new RegExp(
    String.raw`${comment}|${literal}|(?<keyword>(?<=^\s*(?:@\S+\s+)?)[a-zA-Z][\w.]*)`,
    "g",
);

const longestLine = 500;

export function highlighted(line: string, isMachineCode: boolean): Child[] {
    const text = printable(
        line
            .slice(0, longestLine)
            .trimEnd()
            .replaceAll("\t", isMachineCode ? " " : "    "),
    );
    const pieces: Child[] = [];
    let done = 0;
    for (const { 0: token, index, groups = {} } of text.matchAll(isMachineCode ? machineTokens : sourceTokens)) {
        const kind = Object.keys(groups).find((name) => groups[name]);
        pieces.push(text.slice(done, index), element("span", { class: kind }, token));
        done = index + token.length;
    }
    return [...pieces, text.slice(done), line.length > longestLine && "…"];
}
