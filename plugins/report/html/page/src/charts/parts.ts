// The axes, legend and tooltip that all charts share.
import type { LegendComponentOption, TooltipComponentOption } from "echarts";
import { formatTick, printable, shortened, ticksShow } from "../data/format";
import { groupRows, type Column, type Rows } from "../data/frame";
import { basisOf, titleOf, unitOf, type Drawing } from "../drawing";
import { colour, coloured } from "../widgets/theme";

/** One line, or one colour of bars: a value column within one value of `series`. */
export interface Series {
    name: string;
    value: Column;
    rows: Rows;
    unit: string;
    colour: string;
    isAssumed: boolean;
}

export function seriesOf(drawing: Drawing, values = drawing.frame.pick(drawing.spec.values)): Series[] {
    const by = drawing.frame.column(drawing.spec.series);
    const all = [...groupRows(drawing.rows, by)]
        .flatMap(([group, rows]) => values.map((value) => ({ group, rows, value })))
        .filter(({ rows, value }) => rows.some((row) => value.has(row)))
        .map(({ group, rows, value }) => {
            const prefix = group && !by.isText ? `${titleOf(drawing, by)} ${group}` : by.brief(rows[0] ?? 0);
            const name = [prefix, (values.length > 1 || !group) && titleOf(drawing, value)].filter(Boolean).join(" ");
            const first = rows[0] ?? 0;
            const isAssumed = basisOf(drawing, value, first) === "assumed";
            return { name, value, rows, unit: unitOf(drawing, value, first), isAssumed };
        });
    return coloured(all);
}

export function axisTitle(title: string, unit: string): string {
    const isImplied = ticksShow(unit) || title.toLowerCase().includes(unit.toLowerCase());
    return printable(isImplied ? title : title ? `${title} (${unit})` : unit);
}

function axis(side: "x" | "y", name: string) {
    return {
        name,
        nameLocation: "middle" as const,
        nameGap: side === "x" ? 26 : 58,
        nameTextStyle: { color: colour("muted") },
        axisLine: { onZero: false, lineStyle: { color: colour("rule") } },
        axisTick: { show: false },
    };
}

export function valueAxis(side: "x" | "y", title: string, unit: string) {
    return {
        ...axis(side, axisTitle(title, unit)),
        type: "value" as const,
        axisLabel: { color: colour("muted"), hideOverlap: true, formatter: (value: number) => formatTick(value, unit) },
        splitLine: { lineStyle: { color: colour("rule"), opacity: 0.7 } },
    };
}

/** An axis that ends where the data does, and so has no round figure to write at its ends. */
export function rangeAxis(side: "x" | "y", title: string, unit: string, [min, max]: [number, number]) {
    const plain = valueAxis(side, title, unit);
    const axisLabel = { ...plain.axisLabel, showMinLabel: false, showMaxLabel: false };
    return { ...plain, axisLabel, min, max, splitLine: { show: false } };
}

export function categoryAxis(side: "x" | "y", title: string, names: string[]) {
    const formatter = (name: string) => shortened(printable(name), innerWidth < 700 ? 22 : 52);
    return {
        ...axis(side, printable(title)),
        type: "category" as const,
        data: names,
        inverse: side === "y",
        axisLabel: { color: colour("text"), hideOverlap: true, formatter },
    };
}

export function legend(names: string[]): LegendComponentOption {
    const faint = colour("rule");
    return {
        type: "scroll",
        show: names.length > 1,
        data: names,
        top: 0,
        icon: "roundRect",
        itemWidth: 11,
        itemHeight: 11,
        itemGap: 14,
        formatter: (name) => shortened(printable(name), 56),
        textStyle: { color: colour("text") },
        inactiveColor: faint,
        pageIconSize: 10,
        pageIconColor: colour("muted"),
        pageIconInactiveColor: faint,
        pageTextStyle: { color: colour("muted") },
    };
}

/** The same left and right edges in every chart, so that a shared x axis lines up. */
export function plotArea(hasLegend: boolean, hasSlider: boolean) {
    const isNarrow = innerWidth < 700;
    return {
        left: isNarrow ? 8 : 84,
        right: isNarrow ? 14 : 28,
        top: hasLegend ? 34 : 12,
        bottom: hasSlider ? 68 : 44,
    };
}

export interface Pointed {
    seriesIndex: number;
    dataIndex: number;
}

/** The content is an element, never markup: names are users' text. */
export function tooltip(
    trigger: "item" | "axis",
    content: (pointed: Pointed[]) => HTMLElement,
): TooltipComponentOption {
    return {
        trigger,
        confine: true,
        transitionDuration: 0,
        padding: 0,
        borderWidth: 0,
        backgroundColor: "transparent",
        extraCssText: "box-shadow:none",
        formatter: (pointed) => content([pointed].flat() as Pointed[]),
    };
}
