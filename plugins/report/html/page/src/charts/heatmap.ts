// A heat map with a colour bar. Where cells share a pixel, the highest shows.
import { color } from "echarts/core";
import { formatValue } from "../data/format";
import { extent, groupBy, numbers, range, sortRows } from "../data/frame";
import { figureText, titleOf, unitOf, type Drawing, type Drawn } from "../drawing";
import { colour, heatColours } from "../widgets/theme";
import { tip } from "../widgets/tooltip";
import { bandAt, Bands, outerEdges } from "./bands";
import { mount } from "./chart";
import { categoryAxis, plotArea, rangeAxis } from "./parts";
import { fillBox, linearX, rasterSeries, type Surface } from "./raster";
import { slider, wheelZoom } from "./zoom";

const shades = 64;

/** Where each of `count` bands of a category y axis begins and ends. */
export function laneEdges({ point }: Surface, count: number, height: number): (lane: number) => [number, number] {
    const [[, first], [, second]] = [point(0, 0), point(0, 1)];
    const pitch = count > 1 ? second - first : height;
    return (lane) => [first + (lane - 0.5) * pitch, first + (lane + 0.5) * pitch];
}

function colourBar([min, max]: [number, number], unit: string) {
    return {
        type: "continuous" as const,
        min,
        max,
        seriesIndex: [],
        hoverLink: false,
        orient: "horizontal" as const,
        right: 24,
        top: 0,
        itemWidth: 10,
        itemHeight: 130,
        text: [formatValue(max, unit), formatValue(min, unit)],
        textStyle: { color: colour("muted") },
        inRange: { color: heatColours() },
    };
}

export function drawHeatmap(drawing: Drawing): Drawn {
    const { spec, frame, rows } = drawing;
    const [x, y, value] = [frame.column(spec.x), frame.column(spec.y), frame.column(spec.value)];
    const [across, down] = [new Bands(drawing, x), new Bands(drawing, y)];
    const edges = across.edges();
    const [low, high] = extent(numbers(rows, value));
    const floor = low > high / 2 && low < high ? low : Math.min(low, 0); // from zero, an even load is one colour
    const scale: [number, number] = [floor, high > floor ? high : 1];
    const shadeOf = (row: number) =>
        Math.min(shades - 1, Math.floor((shades * (value.number(row) - scale[0])) / (scale[1] - scale[0])));
    const cells = sortRows(
        rows.filter((row) => value.has(row)),
        value,
    ).map((row) => {
        return { row, band: across.of(row), lane: down.of(row), shade: shadeOf(row) };
    });
    const byShade = groupBy(cells, ({ shade }) => shade);
    const paint = (surface: Surface) => {
        const toX = linearX(surface, x.isText ? [0, 1] : outerEdges(edges));
        const laneAt = laneEdges(surface, down.names.length, surface.height);
        const fills = range(shades).map((shade) => color.lerp(shade / (shades - 1), heatColours()));
        for (const [shade, members] of byShade) {
            surface.pen.fillStyle = fills[shade] ?? "";
            for (const { band, lane } of members) {
                fillBox(surface, toX(edges[band] ?? NaN), toX(edges[band + 1] ?? NaN), ...laneAt(lane));
            }
        }
    };
    const describe = (at: number, lane: number) => {
        const band = bandAt(edges, at);
        const row = cells.find((cell) => cell.band === band && cell.lane === lane)?.row;
        const line = (column: typeof x) => ({
            name: titleOf(drawing, column),
            value: figureText(drawing, column, row ?? 0),
        });
        return row === undefined ? undefined : tip("", [value, y, x].map(line));
    };
    const xTitle = spec.x_title ?? titleOf(drawing, x);
    const content = mount(drawing, {
        height: 102 + Math.max(60, Math.min(20 * down.names.length, 340)),
        xRange: x.isText ? undefined : outerEdges(edges),
        option: (chart) => ({
            grid: plotArea(true, true),
            visualMap: colourBar(scale, unitOf(drawing, value, rows[0] ?? 0)),
            xAxis: x.isText
                ? categoryAxis("x", xTitle, across.names)
                : rangeAxis("x", xTitle, x.unit, outerEdges(edges)),
            yAxis: categoryAxis("y", spec.y_title ?? (y.isText ? "" : titleOf(drawing, y)), down.names),
            dataZoom: [wheelZoom("x"), slider("x"), ...(down.names.length > 40 ? [slider("y")] : [])],
            series: [rasterSeries(chart, { paint, describe })],
        }),
    });
    return { content };
}
