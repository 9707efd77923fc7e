// Spans on tracks, coloured by category.
import { formatValue, printable } from "../data/format";
import { extent, groupRows, numbers } from "../data/frame";
import { cellText, titleOf, type Drawing, type Drawn } from "../drawing";
import { coloured } from "../widgets/theme";
import { tip } from "../widgets/tooltip";
import { Bands } from "./bands";
import { mount } from "./chart";
import { categoryAxis, legend, plotArea, rangeAxis } from "./parts";
import { fillBox, heightForLanes, laneEdges, legendEntries, linearX, rasterSeries, type Surface } from "./raster";
import { slider, wheelZoom } from "./zoom";

interface Span {
    row: number;
    lane: number;
    start: number;
    end: number;
    category: { name: string; colour: string };
    label: string;
}

function paint(surface: Surface, spans: Span[], lanes: number, xRange: [number, number]): void {
    const { pen, width, height, hidden } = surface;
    const [toX, laneAt] = [linearX(surface, xRange), laneEdges(surface, lanes, height)];
    pen.textBaseline = "middle";
    for (const { lane, start, end, category, label } of spans) {
        const [left, right] = [toX(start), toX(end)];
        if (right < 0 || left > width || hidden.has(category.name)) {
            continue;
        }
        const [top, bottom] = laneAt(lane);
        const gap = bottom - top > 5 ? (bottom - top) / 9 : 0;
        pen.fillStyle = category.colour;
        // A span thinner than a pixel is drawn as faint as it is thin, so that brief ones do not hide long ones.
        pen.globalAlpha = Math.max(0.15, Math.min(1, right - left));
        fillBox(surface, left, right - (right - left > 6 ? 1 : 0), top + gap, bottom - gap);
        const room = Math.min(right, width) - Math.max(left, 0);
        if (label && room > 30 && bottom - top > 14 && pen.measureText(label).width + 8 < room) {
            pen.fillStyle = "#fff";
            pen.fillText(label, Math.max(left, 0) + 4, (top + bottom) / 2 + 1);
        }
    }
}

export function drawTimeline(drawing: Drawing): Drawn {
    const { spec, frame, rows } = drawing;
    const [track, start, end] = [frame.column(spec.track), frame.column(spec.start), frame.column(spec.end)];
    const tracks = new Bands(drawing, track);
    const groups = [...groupRows(rows, frame.column(spec.category))];
    const categories = coloured(groups.map(([name, members]) => ({ name, members })));
    const spans = categories.flatMap((category) =>
        category.members.map((row): Span => {
            const label = printable(frame.column(spec.label).text(row));
            return { row, lane: tracks.of(row), start: start.number(row), end: end.number(row), category, label };
        }),
    );
    spans.sort((a, b) => b.end - b.start - (a.end - a.start)); // a span inside another is drawn over it
    const [first, last] = [extent(numbers(rows, start))[0], extent(numbers(rows, end))[1]];
    const xRange: [number, number] = [first, last > first ? last : first + 1];
    const describe = (x: number, lane: number, pixel: number) => {
        const span = spans.filter((at) => at.lane === lane && at.start - pixel <= x && x <= at.end + pixel).at(-1);
        return (
            span &&
            tip(span.label, [
                { ...span.category, value: formatValue(span.end - span.start, start.unit) },
                ...[track, start, end].map((at) => ({
                    name: titleOf(drawing, at),
                    value: cellText(drawing, at, span.row),
                })),
            ])
        );
    };
    const lanes = tracks.names.length;
    const content = mount(drawing, {
        height: heightForLanes(lanes),
        xRange,
        option: (chart) => ({
            grid: plotArea(true, true),
            legend: { ...legend(categories.map(({ name }) => name)), show: true },
            xAxis: rangeAxis("x", spec.x_title ?? "", start.unit, xRange),
            yAxis: categoryAxis("y", spec.y_title ?? (track.isText ? "" : titleOf(drawing, track)), tracks.names),
            dataZoom: [wheelZoom("x"), slider("x"), ...(lanes > 30 ? [slider("y")] : [])],
            series: [
                ...legendEntries(categories),
                rasterSeries(chart, { paint: (surface) => paint(surface, spans, lanes, xRange), describe }),
            ],
        }),
    });
    return { content };
}
