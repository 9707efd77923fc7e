// A heat map with a colour bar. Where cells share a pixel, the highest shows.
import { color } from "echarts/core";
import { formatValue } from "../data/format";
import { extent, numbers, range, sortRows } from "../data/frame";
import { figureText, titleOf, unitOf, type Drawing, type Drawn } from "../drawing";
import { colour, heatColours } from "../widgets/theme";
import { tip } from "../widgets/tooltip";
import { bandAt, Bands, outerEdges } from "./bands";
import { mount } from "./chart";
import { categoryAxis, plotArea, rangeAxis } from "./parts";
import { fillBox, heightForLanes, laneEdges, linearX, rasterSeries, type Surface } from "./raster";
import { slider, wheelZoom } from "./zoom";

const shades = 64;

interface Cells {
    /** The lowest first. */
    cells: { row: number; band: number; lane: number; shade: number }[];
    edges: number[];
    lanes: number;
    text(row: number): string;
}

function paint(surface: Surface, map: Cells): void {
    const { pen, width, height } = surface;
    const [toX, laneAt] = [linearX(surface, outerEdges(map.edges)), laneEdges(surface, map.lanes, height)];
    const fills = range(shades).map((shade) => color.lerp(shade / (shades - 1), heatColours()));
    let penShade = -1;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    for (const { row, band, lane, shade } of map.cells) {
        const [left, right] = [toX(map.edges[band] ?? NaN), toX(map.edges[band + 1] ?? NaN)];
        const [top, bottom] = laneAt(lane);
        const fill = fills[shade] ?? "";
        if (shade !== penShade) {
            pen.fillStyle = fill;
            penShade = shade;
        }
        fillBox(surface, left, right, top, bottom);
        if (right - left > 56 && bottom - top > 14 && right > 0 && left < width) {
            pen.fillStyle = color.lum(fill, 0) > 0.55 ? "#222" : "#fff";
            pen.fillText(map.text(row), (left + right) / 2, (top + bottom) / 2 + 1, right - left - 4);
            penShade = -1;
        }
    }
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
    const map = { cells, edges, lanes: down.names.length, text: (row: number) => figureText(drawing, value, row) };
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
        height: heightForLanes(down.names.length),
        xRange: x.isText ? undefined : outerEdges(edges),
        option: (chart) => ({
            grid: plotArea(true, true),
            visualMap: colourBar(scale, unitOf(drawing, value, rows[0] ?? 0)),
            xAxis: x.isText
                ? categoryAxis("x", xTitle, across.names)
                : rangeAxis("x", xTitle, x.unit, outerEdges(edges)),
            yAxis: categoryAxis("y", spec.y_title ?? (y.isText ? "" : titleOf(drawing, y)), down.names),
            dataZoom: [wheelZoom("x"), slider("x"), ...(down.names.length > 40 ? [slider("y")] : [])],
            series: [rasterSeries(chart, { paint: (surface) => paint(surface, map), describe })],
        }),
    });
    return { content };
}
