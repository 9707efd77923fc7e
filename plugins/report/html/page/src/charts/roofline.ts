// Points under the ceilings of bandwidth and of arithmetic, on logarithmic axes.
import { formatValue, printable, shortened } from "../data/format";
import { extent, sortRows } from "../data/frame";
import type { Drawing, Drawn } from "../drawing";
import { colour } from "../widgets/theme";
import { mount } from "./chart";
import { rasterSeries, type Surface } from "./raster";
import { decades, scatterOption } from "./scatter";

interface Ceiling {
    caption: string;
    isBandwidth: boolean;
    value: number;
    isAssumed: boolean;
}

type Point = [number, number];

/** The highest first. */
function ceilingsOf({ side: { frame, rows } }: Drawing): Ceiling[] {
    const value = frame.column("value");
    const usable = rows.filter((row) => Number.isFinite(Math.log(value.number(row))));
    return sortRows(usable, value, true).map((row) => {
        const isBandwidth = frame.column("kind").text(row) === "bandwidth";
        const isAssumed = (frame.column("basis").text(row) || value.basis) === "assumed";
        const figure = (isAssumed ? "≈ " : "") + formatValue(value.number(row), isBandwidth ? "byte/s" : "op/s");
        const caption = `${shortened(printable(frame.column("label").text(row)), 24)} ${figure}`;
        return { caption, isBandwidth, value: value.number(row), isAssumed };
    });
}

/** Writes along a line, from the end that is away from the ridge, past any caption that is in the way. */
function writeCaption({ pen, width, height }: Surface, ceiling: Ceiling, [from, to]: [Point, Point], taken: Point[]) {
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const length = pen.measureText(ceiling.caption).width + 14;
    const entry = Math.max(-from[0] / Math.cos(angle), (height - from[1]) / Math.sin(angle), 0);
    let [x, y] = ceiling.isBandwidth
        ? [from[0] + (entry + 16) * Math.cos(angle), from[1] + (entry + 16) * Math.sin(angle)]
        : [Math.min(to[0], width) - length, to[1]];
    const collides = ([otherX, otherY]: Point) => {
        const [dx, dy] = [otherX - x, otherY - y];
        const [along, across] = [
            dx * Math.cos(angle) + dy * Math.sin(angle),
            dy * Math.cos(angle) - dx * Math.sin(angle),
        ];
        return Math.abs(across) < (ceiling.isBandwidth ? 26 : 13) && Math.abs(along) < length + 10;
    };
    for (const step = ceiling.isBandwidth ? 10 : -10; taken.some(collides); ) {
        [x, y] = [x + step * Math.cos(angle), y + step * Math.sin(angle)];
    }
    taken.push([x, y]);
    pen.save();
    pen.translate(x, y);
    pen.rotate(angle);
    pen.fillText(ceiling.caption, 6, -4);
    pen.restore();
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
    const { min, max } = decades([...drawing.rows.map((row) => x.number(row)), ...alsoShown.x]);
    if (rates.length === 0) {
        alsoShown.y = bandwidths.map((bandwidth) => bandwidth * max);
    }
    const paint = (surface: Surface) => {
        const { pen, point } = surface;
        const taken = { slopes: [] as Point[], levels: [] as Point[] };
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
            writeCaption(surface, ceiling, ends, isBandwidth ? taken.slopes : taken.levels);
        }
    };
    const content = mount(drawing, {
        height: 380,
        option: (chart) => {
            const option = scatterOption(drawing, alsoShown);
            return { ...option, series: [...option.series, rasterSeries(chart, { paint })] };
        },
    });
    return { content, compact: true };
}
