// Stacked bars. Along a numeric axis there may be more stacks than pixels; a pixel then shows their mean.
import { formatValue } from "../data/format";
import { extent } from "../data/frame";
import { titleOf, type Drawing, type Drawn } from "../drawing";
import { tip } from "../widgets/tooltip";
import { bandAt, Bands, outerEdges } from "./bands";
import { drawNamedBars } from "./bars";
import { mount } from "./chart";
import { legend, plotArea, rangeAxis, seriesOf, valueAxis, type Series } from "./parts";
import { fillBox, legendEntries, linearX, rasterSeries, type Surface } from "./raster";
import { slider, wheelZoom } from "./zoom";

type Layer = Series & { heights: Float64Array };

function layersOf(drawing: Drawing, bands: Bands): Layer[] {
    return seriesOf(drawing).map((series) => {
        const heights = new Float64Array(bands.names.length);
        for (const row of series.rows) {
            const [band, value] = [bands.of(row), series.value.number(row)];
            heights[band] = (heights[band] ?? 0) + (Number.isFinite(value) ? value : 0);
        }
        return { ...series, heights };
    });
}

function paint(surface: Surface, layers: Layer[], edges: number[], highest: number): void {
    const toX = linearX(surface, outerEdges(edges));
    const edge = (band: number) => toX(edges[band] ?? NaN);
    const [[, floor], [, ceiling]] = [surface.point(0, 0), surface.point(0, highest)];
    const shown = layers.filter(({ name }) => !surface.hidden.has(name));
    for (let first = 0, last = 1; last < edges.length; first = last++) {
        while (last + 1 < edges.length && Math.round(edge(last)) === Math.round(edge(first))) {
            ++last;
        }
        const [left, right] = [edge(first), edge(last)];
        let bottom = floor;
        for (const { heights, colour } of right < 0 || left > surface.width ? [] : shown) {
            const mean = heights.subarray(first, last).reduce((sum, height) => sum + height, 0) / (last - first);
            const top = bottom + (Math.max(mean, 0) / highest) * (ceiling - floor);
            if (Math.round(top) < Math.round(bottom)) {
                surface.pen.fillStyle = colour;
                fillBox(surface, left, right - (right - left > 8 ? 1 : 0), top, bottom);
            }
            bottom = top;
        }
    }
}

export function drawStacked(drawing: Drawing): Drawn {
    const { spec, frame } = drawing;
    const x = frame.column(spec.x);
    if (x.isText) {
        return drawNamedBars(drawing, x, true);
    }
    const bands = new Bands(drawing, x);
    const [layers, edges] = [layersOf(drawing, bands), bands.edges()];
    const totalAt = (band: number) => layers.reduce((sum, { heights }) => sum + (heights[band] ?? 0), 0);
    const highest = extent(bands.names.map((_, band) => totalAt(band)))[1] || 1;
    const [xTitle, unit] = [spec.x_title ?? titleOf(drawing, x), layers[0]?.unit ?? ""];
    const yAxis = valueAxis("y", spec.y_title ?? "", unit);
    const describe = (at: number) => {
        const band = bandAt(edges, at);
        const lines = layers
            .map((layer) => ({ ...layer, height: layer.heights[band] ?? 0 }))
            .filter(({ height }) => height !== 0)
            .sort((a, b) => b.height - a.height)
            .map((layer) => ({ ...layer, value: formatValue(layer.height, layer.unit) }));
        const total = { name: "total", value: formatValue(totalAt(band), unit) };
        return band < 0 ? undefined : tip(`${xTitle} ${bands.names[band] ?? ""}`, [total, ...lines]);
    };
    const content = mount(drawing, {
        height: 320,
        xRange: outerEdges(edges),
        option: (chart) => ({
            grid: plotArea(layers.length > 1, true),
            legend: legend(layers.map(({ name }) => name)),
            xAxis: rangeAxis("x", xTitle, x.unit, outerEdges(edges)),
            yAxis: { ...yAxis, min: 0, max: highest, axisLabel: { ...yAxis.axisLabel, showMaxLabel: false } },
            dataZoom: [wheelZoom("x"), slider("x")],
            series: [
                ...legendEntries(layers),
                rasterSeries(chart, { paint: (surface) => paint(surface, layers, edges, highest), describe }),
            ],
        }),
    });
    return { content };
}
