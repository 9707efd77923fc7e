// What each kind of view is given to draw with.
import { fixed, formatRange, formatValue, printable } from "./data/format";
import type { Column, Frame, Part, Rows } from "./data/frame";
import type { Found, Place } from "./data/line-index";
import type { Scope, SideKey, Spec, View } from "./data/report";
import type { Focus, Run } from "./data/run";
import { element } from "./widgets/dom";

export interface Drawing {
    spec: Spec;
    scope: Scope;
    title: string;
    frame: Frame;
    rows: Rows;
    layout: View["layout"];
    /** The rows in focus of the table that the key names. */
    side(key: SideKey): Part;
    /** Whether its rows only show a chart's figures, and so choose nothing. */
    isPassive?: boolean;
    /** The card's corner, for the view's own buttons. */
    tools: HTMLElement;
    /** Aborted when the card is taken down. */
    signal: AbortSignal;
    page: {
        run: Run;
        focus(): Focus;
        /** Looks in the listings of the place's launch, or else of the one on show. */
        findLine(place: Place): Found | undefined;
        /** The name of the timeline that marks gaps of that cause. */
        findGaps(cause: string): string | undefined;
        /** Moves to the chosen launch's heading. */
        showLaunch(): void;
    };
}

export interface Drawn {
    content: Element;
    /** Whether it is as good at half the page's width. */
    compact?: boolean;
}

export function titleOf({ spec }: Pick<Drawing, "spec">, column: Column): string {
    return spec.titles && Object.hasOwn(spec.titles, column.name) ? String(spec.titles[column.name]) : column.name;
}

export function unitOf({ spec, frame }: Drawing, column: Column, row: number): string {
    return column.unit || (["launch", "line"].includes(column.name) ? "id" : frame.column(spec.unit).text(row));
}

export function basisOf({ spec, frame }: Drawing, column: Column, row: number): string {
    const isValue = column.name === "value" || column.name === spec.value || spec.values?.includes(column.name);
    return (isValue && frame.column("basis").text(row)) || column.basis;
}

export function cellText(drawing: Drawing, column: Column, row: number): string {
    const cell = column.cell(row);
    if (column.isText) {
        return printable(column.brief(row));
    }
    const unit = unitOf(drawing, column, row);
    if (typeof cell === "string") {
        return unit === "address" ? `0x${BigInt.asUintN(64, BigInt(cell)).toString(16)}` : printable(cell);
    }
    const { decimals } = drawing.spec;
    const keepsItsForm = unit === "id" || unit === "address" || column.unit === "share";
    const isFigure = cell !== null && Number.isFinite(cell) && !column.data.whole && !keepsItsForm;
    return decimals !== undefined && isFigure ? fixed(cell, decimals) : formatValue(cell ?? NaN, unit);
}

/** From the view's `ranges`; empty if the cell has none. */
export function rangeText(drawing: Drawing, column: Column, row: number): string {
    const { spec, frame } = drawing;
    const ends = Object.entries(spec.ranges ?? {}).find(([name]) => name === column.name)?.[1] ?? [];
    const [low = NaN, high = NaN] = ends.map((name) => frame.column(name).number(row));
    return column.has(row) ? formatRange(low, high, unitOf(drawing, column, row)) : "";
}

/** With its basis, for where there is only text, as in a chart. */
export function figureText(drawing: Drawing, column: Column, row: number): string {
    return (basisOf(drawing, column, row) === "assumed" ? "≈ " : "") + cellText(drawing, column, row);
}

/** A cell, styled by its basis. */
export function figure(drawing: Drawing, column: Column, row: number): HTMLElement {
    const text = cellText(drawing, column, row);
    if (!column.has(row)) {
        return element("span.absent", { title: "absent" }, text);
    }
    const basis = basisOf(drawing, column, row);
    const title = [column.text(row), column.isText ? "" : unitOf(drawing, column, row), basis && `(${basis})`];
    return element("span", { "data-basis": basis, title: printable(title.filter(Boolean).join(" ")) }, text);
}
