// Lines, with a second y axis for a second unit.
import type { LineSeriesOption } from "echarts";
import { formatValue, printable, shortened } from "../data/format";
import { extent, numbers, sortRows, type Column } from "../data/frame";
import { figureText, titleOf, type Drawing, type Drawn } from "../drawing";
import { colour } from "../widgets/theme";
import { tip } from "../widgets/tooltip";
import { Bands } from "./bands";
import { mount } from "./chart";
import { categoryAxis, legend, plotArea, rangeAxis, seriesOf, valueAxis, type Series } from "./parts";
import { legendEntries, linearX, rasterSeries, type Surface } from "./raster";
import { slider, wheelZoom } from "./zoom";

/** A series with its points in order of x. */
type Line = Series & { xs: number[]; ys: number[]; axis: number };

function paintLine(surface: Surface, line: Line, toX: (x: number) => number, [low, high]: [number, number]): void {
    const { pen, width, height } = surface;
    const xs = line.xs.map(toX);
    const first = Math.max(0, xs.findIndex((x) => x >= 0) - 1);
    const beyond = xs.findIndex((x) => x > width);
    const last = beyond < 0 ? xs.length - 1 : beyond;
    const toY = (y: number) => height * (1 - (y - low) / (high - low));
    const isDense = last - first > width;
    pen.strokeStyle = pen.fillStyle = line.colour;
    pen.lineWidth = isDense ? 1 : 1.6;
    pen.setLineDash(line.isAssumed ? [6, 4] : []);
    pen.beginPath();
    for (let at = first, isJoined = false; at <= last; ) {
        // The points within one pixel are drawn as their lowest and highest.
        const [start, x] = [at++, xs[at - 1] ?? 0];
        while (at <= last && (xs[at] ?? 0) < x + 1) {
            ++at;
        }
        const ys = line.ys.slice(start, at).filter(Number.isFinite);
        for (const y of ys.length > 2 ? extent(ys) : ys) {
            pen[isJoined ? "lineTo" : "moveTo"](x, toY(y));
            isJoined = true;
            if (last - first < width / 14) {
                pen.fillRect(x - 2, toY(y) - 2, 4, 4);
            }
        }
        isJoined = ys.length > 0;
    }
    pen.stroke();
}

/** From zero, or from below it, to a round figure. */
function roundRange(lines: Line[]): { min: number; max: number; interval: number } {
    const [low, high] = extent([0, ...lines.flatMap(({ ys }) => extent(ys))]);
    const rough = (high - low || 1) / 5;
    const power = 10 ** Math.floor(Math.log10(rough));
    const interval = power * ([1, 2, 5].find((step) => step * power >= rough) ?? 10);
    const max = Math.ceil(high / interval) * interval;
    return { min: Math.floor(low / interval) * interval, max: high === low ? 1 : max, interval };
}

function marks({ spec, side }: Drawing): LineSeriesOption {
    const [x, label] = [side.frame.column(spec.marks?.x), side.frame.column(spec.marks?.label)];
    const rows = side.rows.filter((row) => x.has(row));
    return {
        type: "line",
        markLine: {
            symbol: "none",
            lineStyle: { color: colour("muted"), type: "dotted" },
            label: {
                show: rows.length <= 10,
                position: "insideEndBottom",
                backgroundColor: colour("card"),
                color: colour("muted"),
                fontSize: 10,
            },
            emphasis: { label: { show: true } },
            data: rows.slice(0, 1000).map((row) => ({
                xAxis: x.number(row),
                label: { formatter: () => shortened(printable(label.text(row)), 32) },
            })),
        },
    };
}

function describe(drawing: Drawing, lines: Line[], x: Column, at: number): HTMLElement {
    const nearest = lines.map((line) => {
        const distance = (point: number) => Math.abs((line.xs[point] ?? Infinity) - at);
        const after = line.xs.findIndex((value) => value >= at);
        const point = after < 0 ? line.xs.length - 1 : after - Number(distance(after - 1) < distance(after));
        return { line, row: line.rows[point] ?? -1, distance: distance(point), y: line.ys[point] ?? NaN };
    });
    const [closest] = extent(nearest.map(({ distance }) => distance));
    const shown = nearest.filter(({ distance }) => distance <= closest).sort((a, b) => b.y - a.y);
    const row = shown[0]?.row ?? -1;
    const title = x.isText ? x.text(row) : `${titleOf(drawing, x)} ${formatValue(x.number(row), x.unit)}`;
    return tip(
        title,
        shown.map(({ line, row }) => ({ ...line, value: figureText(drawing, line.value, row) })),
    );
}

export function drawLines(drawing: Drawing): Drawn {
    const { spec, frame } = drawing;
    const x = frame.column(spec.x);
    const bands = x.isText ? new Bands(drawing, x) : undefined;
    const all = seriesOf(drawing);
    const units = [...new Set(all.map(({ unit }) => unit))];
    const lines = all.map((series): Line => {
        const rows = bands
            ? series.rows
            : sortRows(
                  series.rows.filter((row) => Number.isFinite(x.number(row))),
                  x,
              );
        const xs = bands ? rows.map((row) => bands.of(row)) : numbers(rows, x);
        const axis = units.length === 2 ? units.indexOf(series.unit) : 0;
        return { ...series, rows, xs, ys: numbers(rows, series.value), axis };
    });
    const marked = bands ? [] : numbers(drawing.side.rows, drawing.side.frame.column(spec.marks?.x));
    const [low, high] = extent([...lines.flatMap(({ xs }) => extent(xs)), ...marked]);
    const xRange: [number, number] = low < high ? [low, high] : [low - 1, low + 1];
    const yAxes = (units.length === 2 ? units : [units.length === 1 ? units.join() : ""]).map((unit, axis) => {
        const members = lines.filter((line) => line.axis === axis);
        const title = (axis === 0 ? spec.y_title : undefined) ?? (members.length === 1 ? members[0]?.name : "") ?? "";
        return {
            ...valueAxis("y", title, unit),
            ...roundRange(members),
            ...(axis > 0 && { splitLine: { show: false } }),
        };
    });
    const paint = (surface: Surface) => {
        for (const line of lines.filter(({ name }) => !surface.hidden.has(name))) {
            const { min = 0, max = 1 } = yAxes[line.axis] ?? {};
            paintLine(surface, line, linearX(surface, xRange), [min, max]);
        }
    };
    const xTitle = spec.x_title ?? titleOf(drawing, x);
    const content = mount(drawing, {
        height: lines.length > 1 ? 300 : 260,
        xRange: bands ? undefined : xRange,
        option: (chart) => ({
            grid: plotArea(lines.length > 1, true),
            legend: legend(lines.map(({ name }) => name)),
            xAxis: bands ? categoryAxis("x", xTitle, bands.names) : rangeAxis("x", xTitle, x.unit, xRange),
            yAxis: yAxes,
            dataZoom: [wheelZoom("x"), slider("x")],
            series: [
                ...legendEntries(lines),
                marks(drawing),
                rasterSeries(chart, { paint, describe: (at) => describe(drawing, lines, x, at) }),
            ],
        }),
    });
    return { content };
}
