// Lines, with a second y axis for a second unit.
import { formatRange, formatValue, printable, shortened } from "../data/format";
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
type Line = Series & { xs: number[]; ys: number[]; axis: number; band: number[][]; isDotted: boolean };

interface Mark {
    x: number;
    label: string;
}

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
    pen.globalAlpha = 0.25;
    const reach = Math.max(0.5, Math.min(3.5, (0.2 * width) / (last - first + 1)));
    line.band.slice(first, last + 1).forEach(([from = NaN, to = NaN], at) => {
        pen.fillRect((xs[first + at] ?? 0) - reach, toY(to), 2 * reach, toY(from) - toY(to));
    });
    pen.globalAlpha = 1;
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
            if (last - first < width / (line.isDotted ? 4 : 14)) {
                pen.fillRect(x - 2, toY(y) - 2, 4, 4);
            }
        }
        isJoined = ys.length > 0;
    }
    pen.stroke();
}

/** To a round figure, with room above the highest point for the marks' labels. */
function roundRange({ spec }: Drawing, lines: Line[], hasMarks: boolean) {
    const [least, most] = extent(lines.flatMap(({ ys, band }) => [...extent(ys), ...band.flat()]));
    // An axis that need not start at zero still spans a tenth, so that noise does not look like change.
    const low = Math.min(least, spec.from_zero === false ? 0.9 * most : 0);
    const high = Math.max(most, 0) + (hasMarks ? 0.12 * (most - low) : 0);
    const rough = (high - low || 1) / 6;
    const power = 10 ** Math.floor(Math.log10(rough));
    const interval = power * ([1, 2, 5].find((step) => step * power >= rough) ?? 10);
    const max = Math.ceil(high / interval) * interval;
    return { min: Math.floor(low / interval) * interval, max: high === low ? 1 : max, interval };
}

/** Where the marks' table has the column that the view is split by, each chart has its own. */
function marksOf(drawing: Drawing): Mark[] {
    const { spec } = drawing;
    const { frame, rows } = drawing.side("marks");
    const [x, label, chart] = [frame.column(spec.marks?.x), frame.column(spec.marks?.label), frame.column(spec.split)];
    const name = drawing.frame.column(spec.split).text(drawing.rows[0] ?? 0);
    const own = rows.filter((row) => x.has(row) && (!chart.exists || chart.text(row) === name));
    return sortRows(own, x).map((row) => ({ x: x.number(row), label: printable(label.brief(row)) }));
}

/** Each label stands above the data, and ends before the next mark. */
function paintMarks({ pen, width, height }: Surface, marks: Mark[], toX: (x: number) => number): void {
    pen.strokeStyle = pen.fillStyle = colour("muted");
    pen.lineWidth = 1;
    pen.setLineDash([2, 3]);
    pen.beginPath();
    let drawnAt = -Infinity;
    marks.forEach(({ x, label }, at) => {
        const left = toX(x);
        if (left - drawnAt > 3 && left >= 0 && left <= width) {
            pen.moveTo(left, 0);
            pen.lineTo(left, height);
            drawnAt = left;
        }
        const room = Math.floor((Math.min(toX(marks[at + 1]?.x ?? Infinity), width) - Math.max(left, 0) - 5) / 6);
        if (room >= Math.min(label.length, 5)) {
            pen.fillText(shortened(label, room), Math.max(left, 0) + 4, 11, 6 * room);
        }
    });
    pen.stroke();
}

function describe(drawing: Drawing, lines: Line[], x: Column, at: number, marks: Mark[]): HTMLElement {
    const nearest = lines.map((line) => {
        const distance = (point: number) => Math.abs((line.xs[point] ?? Infinity) - at);
        const after = line.xs.findIndex((value) => value >= at);
        const point = after < 0 ? line.xs.length - 1 : after - Number(distance(after - 1) < distance(after));
        return {
            line,
            band: line.band[point] ?? [],
            row: line.rows[point] ?? -1,
            distance: distance(point),
            y: line.ys[point] ?? NaN,
        };
    });
    const [closest] = extent(nearest.map(({ distance }) => distance));
    const shown = nearest.filter(({ distance }) => distance <= closest).sort((a, b) => b.y - a.y);
    const row = shown[0]?.row ?? -1;
    const place = x.isText ? x.text(row) : `${titleOf(drawing, x)} ${formatValue(x.number(row), x.unit)}`;
    const mark = marks.filter((one) => one.x <= x.number(row)).at(-1);
    const name = drawing.frame.column(drawing.spec.x_labels).text(row);
    return tip(
        [name || place, mark?.label].filter(Boolean).join(" · "),
        shown.map(({ line, row: own, band: [low = NaN, high = NaN] }) => {
            const range = formatRange(low, high, line.unit);
            return { ...line, value: figureText(drawing, line.value, own) + (range && ` (${range})`) };
        }),
    );
}

function linesOf(drawing: Drawing, x: Column, bands: Bands | undefined): Line[] {
    const { spec, frame } = drawing;
    const all = seriesOf(drawing);
    const units = [...new Set(all.map(({ unit }) => unit))];
    const ends = frame.pick(spec.band ? [spec.band.low, spec.band.high] : []);
    return all.map((series) => {
        const placed = series.rows.filter((row) => Number.isFinite(x.number(row)));
        const rows = bands ? series.rows : sortRows(placed, x);
        return {
            ...series,
            rows,
            xs: bands ? rows.map((row) => bands.of(row)) : numbers(rows, x),
            ys: numbers(rows, series.value),
            axis: units.length === 2 ? units.indexOf(series.unit) : 0,
            band: ends.length > 0 ? rows.map((row) => ends.map((end) => end.number(row))) : [],
            isDotted: spec.points ?? false,
        };
    });
}

/** With the view's `x_labels` in place of numbers. */
function xAxisOf(drawing: Drawing, x: Column, title: string, xRange: [number, number]) {
    const axis = rangeAxis("x", title, x.unit, xRange);
    const label = drawing.frame.column(drawing.spec.x_labels);
    if (!label.exists) {
        return axis;
    }
    // Of paths, the last part that is not the same in all.
    const partsOf = (row: number) => label.text(row).split("/").reverse();
    const differs = (part: string, at: number) => drawing.rows.some((row) => partsOf(row)[at] !== part);
    const telling = Math.max(0, partsOf(drawing.rows[0] ?? 0).findIndex(differs));
    const names = new Map(drawing.rows.map((row) => [x.number(row), printable(partsOf(row)[telling] ?? "")]));
    const formatter = (value: number) => shortened(names.get(value) ?? "", 16);
    return { ...axis, minInterval: 1, axisLabel: { ...axis.axisLabel, formatter } };
}

export function drawLines(drawing: Drawing): Drawn {
    const { spec, frame } = drawing;
    const x = frame.column(spec.x);
    const bands = x.isText ? new Bands(drawing, x) : undefined;
    const lines = linesOf(drawing, x, bands);
    const units = [...new Set(lines.map(({ unit }) => unit))];
    const marks = bands ? [] : marksOf(drawing);
    const [low, high] = extent([...lines.flatMap(({ xs }) => extent(xs)), ...marks.map((mark) => mark.x)]);
    const margin = low < high ? (spec.points ? 0.5 : 0) : 1;
    const xRange: [number, number] = [low - margin, high + margin];
    const yAxes = (units.length === 2 ? units : [units.length === 1 ? units.join() : ""]).map((unit, axis) => {
        const members = lines.filter((line) => line.axis === axis);
        const title = (axis === 0 ? spec.y_title : undefined) ?? (members.length === 1 ? members[0]?.name : "") ?? "";
        return {
            ...valueAxis("y", title, unit),
            ...roundRange(drawing, members, marks.length > 0),
            ...(axis > 0 && { splitLine: { show: false } }),
        };
    });
    const paint = (surface: Surface) => {
        paintMarks(surface, marks, linearX(surface, xRange));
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
            xAxis: bands ? categoryAxis("x", xTitle, bands.names) : xAxisOf(drawing, x, xTitle, xRange),
            yAxis: yAxes,
            dataZoom: [wheelZoom("x"), slider("x")],
            series: [
                ...legendEntries(lines),
                rasterSeries(chart, { paint, describe: (at) => describe(drawing, lines, x, at, marks) }),
            ],
        }),
    });
    return { content, compact: spec.points };
}
