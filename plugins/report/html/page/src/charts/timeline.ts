// Spans on tracks, coloured by category, with the steps above them and the blamed gaps shaded.
import { counted, formatValue, printable } from "../data/format";
import { extent, groupBy } from "../data/frame";
import { cellText, titleOf, type Drawing, type Drawn } from "../drawing";
import { onSelect, selection } from "../state";
import { element } from "../widgets/dom";
import { colour, coloured, gapColours, workColours } from "../widgets/theme";
import { tip } from "../widgets/tooltip";
import { mount } from "./chart";
import { groupName, lanesOf, spansOf, type Lanes, type Span } from "./lanes";
import { categoryAxis, legend, plotArea, rangeAxis } from "./parts";
import { fillBox, heightForLanes, laneEdges, legendEntries, linearX, rasterSeries, type Surface } from "./raster";
import { showRange, slider, wheelZoom, type Range } from "./zoom";

type Colours = Map<string, string>;

const characterWidth = 6.3;
const lanesWithoutScrolling = 80;
const leastLaneHeight = 13;
const mostPlaces = 500;

function paint(surface: Surface, lanes: Lanes, colours: Colours, xRange: Range): void {
    const { pen, width, height, hidden } = surface;
    const [toX, laneAt] = [linearX(surface, xRange), laneEdges(surface, lanes.names.length, height)];
    pen.textBaseline = "middle";
    lanes.spans.forEach((spans, lane) => {
        const [top, bottom] = laneAt(lane);
        const [first = 0, end = 0] = lanes.groupOf[lane] ?? [];
        const margin = bottom - top > 5 ? (bottom - top) / 12 : 0;
        let labels: { text: string; left: number; width: number }[] = [];
        for (const span of spans) {
            const [left, right] = [toX(span.start), toX(span.end)];
            if (right < 0 || left > width || hidden.has(span.category)) {
                continue;
            }
            // A span thinner than a pixel is drawn as faint as it is thin, so that brief ones do not hide long ones.
            const ink = span.filled * Math.min(1, right - left);
            pen.fillStyle = colours.get(span.category) ?? "";
            if (span.kind === "gap") {
                pen.globalAlpha = 0.16 * ink;
                fillBox(surface, left, right, top, laneAt(end - 1)[1]);
            }
            pen.globalAlpha = Math.max(0.15, ink);
            fillBox(surface, left, right - (right - left > 6 ? 1 : 0), top + margin, bottom - margin);
            const room = Math.floor((Math.min(right, width) - Math.max(left, 0) - 7) / characterWidth);
            // Where levels share a lane, a span may cover the label of the one that it is in.
            labels = labels.filter((label) => right < label.left || left > label.left + label.width);
            if (span.count === 1 && bottom - top > 12 && room >= Math.min(span.label.length, 7)) {
                const text = span.label.length > room ? `${span.label.slice(0, room - 1)}…` : span.label;
                labels.push({ text, left: Math.max(left, 0) + 4, width: text.length * characterWidth });
            }
        }
        [pen.globalAlpha, pen.fillStyle] = [1, "#fff"];
        labels.forEach((label) => pen.fillText(label.text, label.left, (top + bottom) / 2 + 1, label.width));
        if (lane === first && lane > 0) {
            pen.fillStyle = colour("muted");
            pen.fillRect(0, Math.round(top), width, 1);
        }
    });
}

function describe(drawing: Drawing, span: Span, colours: Colours): HTMLElement {
    const { spec, frame } = drawing;
    const time = (value: number) => formatValue(value, frame.column(spec.start).unit);
    const length = { name: span.category, colour: colours.get(span.category), value: time(span.end - span.start) };
    const track = { name: titleOf(drawing, frame.column(spec.track)), value: printable(span.track) };
    const times = [
        { name: "start", value: time(span.start) },
        { name: "end", value: time(span.end) },
    ];
    if (span.kind !== "span") {
        const detail = span.kind === "gap" ? drawing.side("gaps").frame.column(spec.gaps?.detail).text(span.row) : "";
        return tip([span.label, detail].filter(Boolean).join(": "), [length, ...times]);
    }
    if (span.count > 1) {
        const filled = { name: "filled", value: formatValue(span.filled, "share") };
        return tip(`${counted(span.count, "span")}; the longest is ${span.label}`, [length, track, filled, ...times]);
    }
    const details = frame
        .pick(spec.columns)
        .filter((column) => column.has(span.row))
        .map((column) => ({ name: titleOf(drawing, column), value: cellText(drawing, column, span.row) }));
    return tip(frame.column(spec.label).text(span.row), [length, track, ...times, ...details]);
}

function drawLanes(drawing: Drawing, spans: Span[], colours: Colours, xRange: Range): HTMLElement {
    const { spec, frame } = drawing;
    const lanes = lanesOf(drawing, spans);
    const count = lanes.names.length;
    const entries = [...colours].map(([name, fill]) => ({ name, colour: fill }));
    const track = frame.column(spec.track);
    const yAxis = categoryAxis("y", spec.y_title ?? (track.isText ? "" : titleOf(drawing, track)), lanes.names);
    const spanAt = (x: number, lane: number, pixel: number) => {
        const span = lanes.spans[lane]?.filter(({ start, end }) => start - pixel <= x && x <= end + pixel).at(-1);
        return span && describe(drawing, span, colours);
    };
    const scrolls = count > lanesWithoutScrolling;
    return mount(drawing, {
        height: Math.max(heightForLanes(count), 102 + leastLaneHeight * Math.min(count, lanesWithoutScrolling)),
        xRange,
        option: (chart) => ({
            grid: plotArea(true, true),
            legend: { ...legend([...colours.keys()]), show: true },
            xAxis: rangeAxis("x", spec.x_title ?? "", frame.column(spec.start).unit, xRange),
            yAxis: { ...yAxis, axisLabel: { ...yAxis.axisLabel, interval: 0, fontSize: 11 } },
            dataZoom: [
                wheelZoom("x"),
                slider("x"),
                ...(scrolls ? [{ ...slider("y"), endValue: lanesWithoutScrolling - 1 }] : []),
            ],
            series: [
                ...legendEntries(entries),
                rasterSeries(chart, { paint: (surface) => paint(surface, lanes, colours, xRange), describe: spanAt }),
            ],
        }),
    });
}

function around(spans: Span[], margin: number): Range {
    const [start, end] = extent(spans.flatMap((span) => [span.start, span.end]));
    return [start - margin * (end - start), end + margin * (end - start)];
}

/** Each step, and the longest gap of each cause. */
function placesOf(spans: Span[]): { name: string; cause?: string; range: Range }[] {
    const byLabel = (kind: Span["kind"]) => [
        ...groupBy(
            spans.filter((span) => span.kind === kind),
            ({ label }) => label,
        ),
    ];
    const gaps = byLabel("gap").map(([cause, own]) => {
        const longest = own.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
        return { name: `Longest gap: ${cause}`, cause, range: around([longest], 2) };
    });
    const steps = byLabel("step").map(([name, own]) => ({ name, range: around(own, 0.02) }));
    return [...gaps, ...steps].slice(0, mostPlaces);
}

function chooser(label: string, names: string[], choose: (position: number) => void): HTMLSelectElement {
    const list = element("select", { "aria-label": label }, ...names.map((name) => new Option(name)));
    list.hidden = names.length < 2;
    list.addEventListener("change", () => choose(list.selectedIndex));
    return list;
}

function placeChooser(drawing: Drawing, spans: Span[]): HTMLElement {
    const places = placesOf(spans);
    const names = ["Zoom to…", ...places.map(({ name }) => name)];
    const list = chooser("Zoom to a step or a gap", names, (at) => showRange(drawing, places[at - 1]?.range));
    const follow = () => {
        const { gap, view } = selection();
        const at = places.findIndex(({ cause }) => gap !== undefined && cause === gap);
        if (at >= 0 && view === drawing.spec.name) {
            list.selectedIndex = at + 1;
            showRange(drawing, places[at]?.range);
        }
    };
    onSelect(follow, drawing.signal);
    follow();
    return list;
}

function coloursOf(spans: Span[]): Colours {
    const names = (kind: Span["kind"]) => [
        ...new Set(spans.filter((span) => span.kind === kind).map(({ category }) => category)),
    ];
    const from = (palette: string[], kind: Span["kind"]) =>
        names(kind).map((name, at) => [name, palette[at % palette.length] ?? ""] as const);
    const plain = coloured(names("span").map((name) => ({ name }))).map((at) => [at.name, at.colour] as const);
    const gaps = from(gapColours, "gap");
    return new Map([...from(["#7c8aa0"], "step"), ...gaps, ...(gaps.length > 0 ? from(workColours, "span") : plain)]);
}

export function drawTimeline(drawing: Drawing): Drawn {
    const spans = spansOf(drawing);
    const colours = coloursOf(spans);
    const [first, last] = around(spans, 0);
    const groups = [...new Set(spans.filter(({ kind }) => kind === "span").map(({ group }) => group))];
    const [content, tools] = [element("div"), element("div.tools")];
    let life = new AbortController();
    const show = (group?: string) => {
        life.abort();
        life = new AbortController();
        tools.replaceChildren();
        const shown = spans.filter((span) => group === undefined || [group, ""].includes(span.group));
        const own = { ...drawing, tools, signal: life.signal };
        content.replaceChildren(drawLanes(own, shown, colours, [first, last > first ? last : first + 1]));
    };
    drawing.signal.addEventListener("abort", () => life.abort());
    const names = groups.length > 1 ? ["Side by side", ...groups.map((group) => groupName(drawing, group))] : [];
    drawing.tools.append(
        chooser("Show one, in more depth", names, (at) => show(groups[at - 1])),
        placeChooser(drawing, spans),
        tools,
    );
    show();
    return { content };
}
