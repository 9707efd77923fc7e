// Points under the ceilings of bandwidth and of arithmetic, on logarithmic axes.
import { formatValue, printable, shortened } from "../data/format";
import { extent, sortRows } from "../data/frame";
import type { Drawing, Drawn } from "../drawing";
import { colour } from "../widgets/theme";
import { mount } from "./chart";
import { along, Labels, pixelsOf, type Pixel } from "./labels";
import { rasterSeries, type Surface } from "./raster";
import { decades, namePoints, pointsOf, scatterOption } from "./scatter";

interface Ceiling {
    caption: string;
    isBandwidth: boolean;
    value: number;
    isAssumed: boolean;
}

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

/** The part of a line that lies across the plot, and where along it a caption of some length could stand. */
function measure({ width }: Surface, [from, to]: [Pixel, Pixel]) {
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const start = { at: along({ at: from, angle }, Math.max(0, -from[0]) / Math.cos(angle)), angle };
    const length = Math.min(2 * width, (Math.min(to[0], width) - start.at[0]) / Math.cos(angle)) || 0;
    const above = { at: along({ at: start.at, angle: angle - Math.PI / 2 }, 9), angle };
    return {
        pixels: pixelsOf(start, length),
        spots: (caption: number) => pixelsOf(above, length - caption).map((at) => ({ at, angle })),
    };
}

export function drawRoofline(given: Drawing): Drawn {
    const drawing = { ...given, spec: { ...given.spec, log_x: true, log_y: true } };
    const ceilings = ceilingsOf(drawing);
    const valuesOf = (isBandwidth: boolean) =>
        ceilings.filter((at) => at.isBandwidth === isBandwidth).map((at) => at.value);
    const [bandwidths, rates] = [valuesOf(true), valuesOf(false)];
    const ridges = rates.flatMap((rate) => bandwidths.map((bandwidth) => rate / bandwidth));
    const alsoShown = { x: ridges.flatMap((ridge) => [ridge / 8, ridge * 8]), y: rates.map((rate) => rate * 1.2) };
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
        const labels = new Labels(surface);
        pen.strokeStyle = colour("muted");
        pen.lineWidth = 1.5;
        const lines = ceilings.map((ceiling) => {
            const { value, isBandwidth } = ceiling;
            const end = rates.length > 0 ? extent(rates)[1] / value : max;
            const start = bandwidths.length > 0 ? value / extent(bandwidths)[1] : min;
            const ends: [Pixel, Pixel] = isBandwidth
                ? [point(min, min * value), point(end, end * value)]
                : [point(start, value), point(max, value)];
            pen.setLineDash(ceiling.isAssumed ? [6, 4] : []);
            pen.beginPath();
            ends.forEach((at) => pen.lineTo(...at));
            pen.stroke();
            return { ...ceiling, ...measure(surface, ends) };
        });
        lines.forEach(({ pixels }) => labels.avoidLine(pixels));
        labels.avoid(points.slice(0, 200).map((at) => surface.point(at.x, at.y)));
        pen.fillStyle = colour("muted");
        for (const { caption, isBandwidth, spots } of lines) {
            // From the end that is away from the ridge.
            labels.write(caption, (length) => (isBandwidth ? spots(length) : spots(length).reverse()));
        }
        namePoints(drawing, surface, labels);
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
