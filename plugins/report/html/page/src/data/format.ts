// Figures and users' text as people should read them. The rules are those of the SDK's display.hpp.

/** As `toFixed`, but an exact half goes to the even digit, as it does in C++. */
function rounded(value: number, decimals: number): string {
    const [, kept] = /^(.*[02468])\.?50{39}$/.exec(value.toFixed(decimals + 40)) ?? [];
    return kept ?? value.toFixed(decimals);
}

export function fixed(value: number, decimals: number): string {
    const [whole = "", fraction] = rounded(value, Math.min(Math.max(decimals, 0), 30)).split(".");
    return whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction === undefined ? "" : `.${fraction}`);
}

function significant(value: number, digits: number): string {
    const decimals = digits - 1 - Math.floor(Math.log10(Math.abs(value)));
    const near = Number(decimals >= 0 && decimals < 30 ? rounded(value, decimals) : value.toPrecision(digits));
    const size = Math.abs(near);
    return size !== 0 && (size < 1e-4 || size >= 1e15)
        ? near.toExponential().replace(/(?<=-)\d$/, "0$&")
        : String(near);
}

export function formatNumber(value: number): string {
    const size = Math.abs(value);
    if (size !== 0 && (size < 0.1 || size >= 1e15)) {
        return significant(value, 3);
    }
    return fixed(value, Number.isInteger(value) || size >= 1e4 ? 0 : 2);
}

const prefixes = ["", "k", "M", "G", "T", "P"];

/** The names of a unit at each power of 1000, if it is one that is rescaled. */
function stepsOf(unit: string): string[] | undefined {
    if (unit === "ns") {
        return ["ns", "µs", "ms", "s"];
    }
    if (unit === "byte" || unit.startsWith("byte/")) {
        return prefixes.slice(0, 5).map((prefix) => `${prefix}B${unit.slice(4)}`);
    }
    if (unit === "hz" || unit === "op/s") {
        return prefixes.map((prefix) => prefix + (unit === "hz" ? "Hz" : unit));
    }
    return undefined;
}

function rescale(value: number, steps: string[]): [number, string] {
    let step = 0;
    for (; Math.abs(value) >= 1000 && step + 1 < steps.length; ++step) {
        value /= 1000;
    }
    return [value, steps[step] ?? ""];
}

/** `13.32 ms`, `45.56%`, `1.42×`, `3.20 GB/s`; `-` if absent. */
export function formatValue(value: number, unit = ""): string {
    if (!Number.isFinite(value)) {
        return Number.isNaN(value) ? "-" : `${value < 0 ? "-" : ""}inf`;
    }
    if (unit === "share" || unit === "%") {
        return `${fixed(unit === "share" ? 100 * value : value, 2)}%`;
    }
    if (unit === "x") {
        return `${fixed(value, 2)}×`;
    }
    if (unit === "id") {
        return formatNumber(value).replaceAll(",", "");
    }
    if (unit === "address" && value >= 0) {
        return `0x${Math.trunc(value).toString(16)}`;
    }
    const [scaled, name] = rescale(value, stepsOf(unit) ?? [unit === "cycle" && value !== 1 ? "cycles" : unit]);
    return `${formatNumber(scaled)} ${name}`.trimEnd();
}

/** `1.20× to 1.70×`; empty unless both ends are known and read differently. */
export function formatRange(low: number, high: number, unit: string): string {
    const [from, to] = [formatValue(low, unit), formatValue(high, unit)];
    return Number.isNaN(low) || Number.isNaN(high) || from === to ? "" : `${from} to ${to}`;
}

/** Whether `formatTick` writes the unit, so that the axis's title need not. */
export function ticksShow(unit: string): boolean {
    return stepsOf(unit) !== undefined || ["", "share", "%", "x", "id", "address"].includes(unit);
}

/** The short form for an axis: `20%`, `1.5 ms`, `250k`. */
export function formatTick(value: number, unit: string): string {
    if (unit === "id" || unit === "address") {
        return Number.isInteger(value) ? formatValue(value, unit) : "";
    }
    if (unit === "share" || unit === "%" || unit === "x") {
        return significant(unit === "share" ? 100 * value : value, 6) + (unit === "x" ? "×" : "%");
    }
    const steps = stepsOf(unit);
    const [scaled, name] = rescale(value, steps ?? prefixes);
    return significant(scaled, 7) + (steps ? " " : "") + name;
}

export function counted(count: number, one: string, many = `${one}s`): string {
    return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

/** Spells out control characters, which would otherwise be invisible. */
export function printable(text: string): string {
    return text.replace(/\p{Cc}/gu, (control) => {
        if (control === "\n" || control === "\t") {
            return control === "\n" ? "\\n" : " ";
        }
        return `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`;
    });
}

/** A path keeps its end, which tells it from its neighbours. */
export function shortened(text: string, width: number): string {
    if (text.length <= width) {
        return text;
    }
    return /^\S*\/\S*$/.test(text) ? `…${text.slice(1 - width)}` : `${text.slice(0, width - 1)}…`;
}

export function baseName(path: string): string {
    return path.replace(/[/\\]+$/, "").replace(/^.*[/\\]/s, "");
}
