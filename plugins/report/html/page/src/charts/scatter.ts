// Points, on linear or logarithmic axes.
import type { EChartsOption, ScatterSeriesOption } from "echarts";
import { formatTick, printable } from "../data/format";
import { extent, groupRows } from "../data/frame";
import { figureText, titleOf, type Drawing, type Drawn } from "../drawing";
import { colour } from "../widgets/theme";
import { tip } from "../widgets/tooltip";
import { mount } from "./chart";
import { Labels } from "./labels";
import { legend, plotArea, seriesOf, tooltip, valueAxis } from "./parts";
import { rasterSeries, type Surface } from "./raster";
import { wheelZoom, type Point } from "./zoom";

const pointsWithLabels = 24;
const pointsLookedAt = 300;

/** The exponents of the powers of ten around the positive values. */
export function decades(values: number[]): { min: number; max: number } {
    const [low, high] = extent(values.map(Math.log10));
    return { min: Math.floor(low - 0.05), max: Math.ceil(high + 0.05) };
}

/** A logarithmic axis is a linear one of exponents, because ECharts zooms its own by value and not by ratio. */
function axisOf(drawing: Drawing, side: "x" | "y", isLog: boolean, alsoShown: number[]) {
    const column = drawing.frame.column(drawing.spec[side]);
    const plain = valueAxis(side, drawing.spec[`${side}_title`] ?? titleOf(drawing, column), column.unit);
    if (!isLog) {
        return { ...plain, scale: true };
    }
    const ends = decades([...drawing.rows.map((row) => column.number(row)), ...alsoShown]);
    const formatter = (exponent: number) => formatTick(Number((10 ** exponent).toPrecision(3)), column.unit);
    return { ...plain, ...ends, minInterval: 1, splitNumber: 9, axisLabel: { ...plain.axisLabel, formatter } };
}

function pointOf({ spec, frame }: Drawing, row: number): Point {
    const along = (side: "x" | "y") => {
        const value = frame.column(spec[side]).number(row);
        return spec[`log_${side}`] ? Math.log10(value) : value;
    };
    return { x: along("x"), y: along("y") };
}

export function pointsOf(drawing: Drawing): Point[] {
    return drawing.rows.map((row) => pointOf(drawing, row));
}

/** Names the first points that are in sight. A label that several share is written once. */
export function namePoints(drawing: Drawing, surface: Surface, labels = new Labels(surface)): void {
    const { spec, frame } = drawing;
    const [label, series] = [frame.column(spec.label), frame.column(spec.series)];
    const pixelOf = (row: number) => surface.point(pointOf(drawing, row).x, pointOf(drawing, row).y);
    const rows = drawing.rows.slice(0, pointsLookedAt).filter((row) => {
        const [x, y] = pixelOf(row);
        return x >= 0 && x <= surface.width && y >= 0 && y <= surface.height && !surface.hidden.has(series.brief(row));
    });
    labels.avoid(rows.map(pixelOf));
    surface.pen.fillStyle = colour("text");
    for (const [name, own] of [...groupRows(rows, label)].slice(0, pointsWithLabels)) {
        if (name) {
            labels.name(printable(label.brief(own[0] ?? 0)), own.slice(0, 4).map(pixelOf));
        }
    }
}

/** `alsoShown` has values that the axes must reach although no point does. */
export function scatterOption(drawing: Drawing, alsoShown = { x: [] as number[], y: [] as number[] }) {
    const { spec, frame } = drawing;
    const [x, y, label] = [frame.column(spec.x), frame.column(spec.y), frame.column(spec.label)];
    const isDrawn = (row: number) => Object.values(pointOf(drawing, row)).every(Number.isFinite);
    const all = seriesOf(drawing, [y]).map((series) => ({ ...series, rows: series.rows.filter(isDrawn) }));
    const isFew = drawing.rows.length <= pointsWithLabels;
    const series = all.map(
        ({ name, rows, colour: fill, isAssumed }, at): ScatterSeriesOption => ({
            type: "scatter",
            name,
            color: fill,
            symbol: isAssumed ? "emptyCircle" : "circle",
            // Each series is smaller than the last, so that points in one place all show.
            symbolSize: isFew
                ? Math.max(7, Math.min(8 + 3 * all.length, 17) - 4 * at)
                : drawing.rows.length > 2000
                  ? 3
                  : 7,
            itemStyle: { opacity: isFew ? 1 : 0.7 },
            large: true,
            data: rows.map((row) => Object.values(pointOf(drawing, row))),
        }),
    );
    const describe = (seriesIndex: number, dataIndex: number) => {
        const row = all[seriesIndex]?.rows[dataIndex] ?? -1;
        const lines = [x, y].map((at) => ({ name: titleOf(drawing, at), value: figureText(drawing, at, row) }));
        return tip(
            [...new Set([label.text(row), frame.column(spec.series).text(row)])].filter(Boolean).join(" · "),
            lines,
        );
    };
    return {
        grid: plotArea(all.length > 1, false),
        legend: { ...legend(all.map(({ name }) => name)), icon: "circle" },
        xAxis: axisOf(drawing, "x", spec.log_x ?? false, alsoShown.x),
        yAxis: axisOf(drawing, "y", spec.log_y ?? false, alsoShown.y),
        dataZoom: [wheelZoom("x"), wheelZoom("y")],
        tooltip: tooltip("item", ([point]) => describe(point?.seriesIndex ?? 0, point?.dataIndex ?? 0)),
        series,
    } satisfies EChartsOption;
}

export function drawScatter(drawing: Drawing): Drawn {
    const content = mount(drawing, {
        height: 360,
        points: pointsOf(drawing),
        option: (chart) => {
            const option = scatterOption(drawing);
            const names = rasterSeries(chart, { paint: (surface) => namePoints(drawing, surface) });
            return { ...option, series: [...option.series, names] };
        },
    });
    return { content, compact: true };
}
