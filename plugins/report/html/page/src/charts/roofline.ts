// Points under the ceilings of bandwidth and of arithmetic, on logarithmic axes.
import { formatValue, printable, shortened } from "../data/format";
import { extent, range, sortRows } from "../data/frame";
import type { Drawing, Drawn } from "../drawing";
import { colour } from "../widgets/theme";
import { mount } from "./chart";
import { rasterSeries, type Surface } from "./raster";
import { decades, pointsOf, scatterOption } from "./scatter";

interface Ceiling {
    caption: string;
    isBandwidth: boolean;
    value: number;
    isAssumed: boolean;
}

type Point = [number, number];

/** The highest first. */
function ceilingsOf(drawing: Drawing): Ceiling[] {
    const { frame, rows } = drawing.side("ceilings");
    const value = frame.column("value");
    const usable = rows.filter((row) => Number.isFinite(Math.log(value.number(row))));
    const all = sortRows(usable, value, true).map((row) => {
        const isBandwidth = frame.column("kind").text(row) === "bandwidth";
        const isAssumed = (frame.column("basis").text(row) || value.basis) === "assumed";
        const figure = (isAssumed ? "≈ " : "") + formatValue(value.number(row), isBandwidth ? "byte/s" : "op/s");
        const caption = `${shortened(printable(frame.column("label").text(row)), 24)} ${figure}`;
        return { caption, isBandwidth, value: value.number(row), isAssumed };
    });
    return [...new Map(all.map((ceiling) => [ceiling.caption, ceiling])).values()];
}

/** Writes along a line, at the first free place from the end that is away from the ridge. */
function writeCaption({ pen, width, height }: Surface, ceiling: Ceiling, [from, to]: [Point, Point], taken: Point[]) {
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const length = pen.measureText(ceiling.caption).width;
    const step = 6;
    const along = (distance: number): Point => [from[0] + distance * cos + 8 * sin, from[1] + distance * sin - 8 * cos];
    const isFree = ([x, y]: Point) =>
        x > 4 && x < width - 4 && y > 4 && y < height - 6 && taken.every(([a, b]) => Math.hypot(a - x, b - y) > 11);
    // Far zoomed in, most of the line is out of sight.
    const first = Math.max(0, -from[0] / cos);
    const last = Math.min(to[0] - from[0], width - from[0]) / cos - length;
    const starts = range(Math.max(0, Math.floor((last - first) / step))).map((at) => first + at * step);
    const covered = (start: number) => range(Math.ceil(length / step) + 1).map((at) => along(start + at * step));
    const start = (ceiling.isBandwidth ? starts : starts.reverse()).find((at) => covered(at).every(isFree));
    if (start !== undefined) {
        taken.push(...covered(start));
        pen.save();
        pen.translate(...along(start));
        pen.rotate(angle);
        pen.fillText(ceiling.caption, 0, 4);
        pen.restore();
    }
}

export function drawRoofline(given: Drawing): Drawn {
    const drawing = { ...given, spec: { ...given.spec, log_x: true, log_y: true } };
    const ceilings = ceilingsOf(drawing);
    const valuesOf = (isBandwidth: boolean) =>
        ceilings.filter((at) => at.isBandwidth === isBandwidth).map((at) => at.value);
    const [bandwidths, rates] = [valuesOf(true), valuesOf(false)];
    const ridges = rates.flatMap((rate) => bandwidths.map((bandwidth) => rate / bandwidth));
    const alsoShown = { x: ridges.flatMap((ridge) => [ridge / 8, ridge * 4]), y: rates.map((rate) => rate * 1.2) };
    const x = drawing.frame.column(drawing.spec.x);
    const exponents = decades([...drawing.rows.map((row) => x.number(row)), ...alsoShown.x]);
    const [min, max] = [10 ** exponents.min, 10 ** exponents.max];
    if (rates.length === 0) {
        alsoShown.y = bandwidths.map((bandwidth) => bandwidth * max);
    }
    const points = pointsOf(drawing).filter((at) => Number.isFinite(at.x + at.y));
    const paint = (surface: Surface) => {
        const { pen } = surface;
        const point = (across: number, up: number) => surface.point(Math.log10(across), Math.log10(up));
        const taken = points.slice(0, 200).map((at) => surface.point(at.x, at.y));
        pen.fillStyle = pen.strokeStyle = colour("muted");
        pen.lineWidth = 1.5;
        for (const ceiling of ceilings) {
            const { value, isBandwidth } = ceiling;
            const end = rates.length > 0 ? extent(rates)[1] / value : max;
            const start = bandwidths.length > 0 ? value / extent(bandwidths)[1] : min;
            const ends: [Point, Point] = isBandwidth
                ? [point(min, min * value), point(end, end * value)]
                : [point(start, value), point(max, value)];
            pen.setLineDash(ceiling.isAssumed ? [6, 4] : []);
            pen.beginPath();
            ends.forEach((at) => pen.lineTo(...at));
            pen.stroke();
            writeCaption(surface, ceiling, ends, taken);
        }
    };
    const content = mount(drawing, {
        height: 400,
        points,
        option: (chart) => {
            const option = scatterOption(drawing, alsoShown);
            return { ...option, series: [...option.series, rasterSeries(chart, { paint })] };
        },
    });
    return { content, compact: ceilings.length <= 6 && points.length <= 8 };
}
