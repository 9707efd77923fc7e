// Zooming by wheel, button and key. Charts of one `x_group` share their window on the x axis.
import type { DataZoomComponentOption } from "echarts";
import type { ECharts } from "echarts/core";
import type { Drawing } from "../drawing";
import { button, onKeys } from "../widgets/dom";
import { colour } from "../widgets/theme";

/** In percent of the axis. */
type Window = [start: number, end: number];

export type Range = [low: number, high: number];

export type Point = Record<"x" | "y", number>;

export function wheelZoom(axis: "x" | "y"): DataZoomComponentOption {
    const filterMode = "none"; // filtering would cut lines short of the edge, and change the other axis
    return { type: "inside", id: axis, [`${axis}AxisIndex`]: 0, filterMode, preventDefaultMouseMove: false };
}

export function slider(axis: "x" | "y"): DataZoomComponentOption {
    const handle = { color: colour("card"), borderColor: colour("muted") };
    return {
        type: "slider",
        id: `${axis} slider`,
        ...(axis === "x" ? { xAxisIndex: 0, height: 12, bottom: 8 } : { yAxisIndex: 0, width: 12, right: 6 }),
        filterMode: "none",
        showDataShadow: false,
        showDetail: false,
        brushSelect: false,
        borderColor: colour("rule"),
        backgroundColor: colour("card"),
        fillerColor: "rgba(120, 140, 175, 0.22)",
        handleSize: "130%",
        handleStyle: handle,
    };
}

interface Zoom {
    id: string;
    type: string;
    start: number;
    end: number;
    startValue: number;
    endValue: number;
}

function zoomsOf(chart: ECharts): Zoom[] {
    return chart.getOption().dataZoom as Zoom[];
}

/** `to` gives a new window for those of the zooms that it concerns. */
function change(chart: ECharts, to: (zoom: Zoom) => Window | false | undefined): void {
    const batch = zoomsOf(chart).flatMap((zoom) => {
        const window = to(zoom);
        if (!window) {
            return [];
        }
        const width = Math.min(window[1] - window[0], 100);
        const first = Math.max(0, Math.min(window[0], 100 - width));
        return [{ dataZoomId: zoom.id, start: first, end: first + width }];
    });
    if (batch.length > 0) {
        chart.dispatchAction({ type: "dataZoom", batch });
    }
}

/** A chart is drawn anew for another theme or launch, and its zoom must outlast that. */
function keyOf({ scope, page }: Drawing, ...names: string[]): string {
    return JSON.stringify([...names, scope !== "run" && page.focus()[scope]]);
}

const remembered = new Map<string, Zoom[]>();

function remember(chart: ECharts, drawing: Drawing): void {
    const key = keyOf(drawing, drawing.spec.name, drawing.title);
    const before = remembered.get(key);
    change(chart, ({ id }) => {
        const same = before?.find((zoom) => zoom.id === id);
        return same && [same.start, same.end];
    });
    chart.on("datazoom", () => {
        remembered.set(key, zoomsOf(chart));
    });
}

/** The x values on show in each group, and the way to tell its charts. */
const groups = new Map<string, { shown?: Range; followers: Set<() => void> }>();

function groupOf(drawing: Drawing) {
    const key = keyOf(drawing, drawing.spec.x_group ?? `view ${drawing.spec.name}`); // a split shares its axis too
    const group = groups.get(key) ?? { followers: new Set() };
    groups.set(key, group);
    return group;
}

/** Zooms the view's group to those x values, or with none to the whole. */
export function showRange(drawing: Drawing, shown: Range | undefined): void {
    const group = groupOf(drawing);
    group.shown = shown;
    group.followers.forEach((follow) => follow());
}

function zoomWithGroup(chart: ECharts, holder: HTMLElement, drawing: Drawing, [low, high]: Range): void {
    const group = groupOf(drawing);
    let isFollowing = false;
    const follow = () => {
        const [start = 0, end = 100] = (group.shown ?? []).map((x) => (100 * (x - low)) / (high - low));
        isFollowing = true;
        chart.dispatchAction({ type: "dataZoom", dataZoomId: "x", start: Math.max(start, 0), end: Math.min(end, 100) });
        isFollowing = false;
    };
    chart.on("datazoom", () => {
        const { start = 0, end = 100 } = zoomsOf(chart).find(({ id }) => id === "x") ?? {};
        const shown: Range = [low + ((high - low) * start) / 100, low + ((high - low) * end) / 100];
        holder.dataset.window = shown.join(" ");
        if (!isFollowing) {
            group.shown = end - start < 100 ? shown : undefined;
            [...group.followers].filter((other) => other !== follow).forEach((other) => other());
        }
    });
    group.followers.add(follow);
    drawing.signal.addEventListener("abort", () => group.followers.delete(follow));
    if (group.shown) {
        follow();
    }
}

/** The middle one of the points in sight, so that zooming in never ends on an empty plot. */
function middlePoint(chart: ECharts, points: Point[]): Point | undefined {
    const isInSight = (point: Point) =>
        zoomsOf(chart).every(({ id, startValue, endValue }) => {
            const value = point[id as keyof Point];
            return startValue <= value && value <= endValue;
        });
    const inSight = points.filter(isInSight).sort((a, b) => a.x - b.x);
    return inSight[inSight.length >> 1];
}

export function addZoom(
    chart: ECharts,
    holder: HTMLElement,
    drawing: Drawing,
    xRange?: Range,
    points: Point[] = [],
): void {
    const zoom = (factor: number) => () => {
        const aim = middlePoint(chart, points);
        change(chart, ({ id, type, start, end, startValue, endValue }) => {
            const share = aim ? (aim[id as keyof Point] - startValue) / (endValue - startValue) : 0.5;
            const [middle, half] = [start + share * (end - start), ((end - start) * factor) / 2];
            return type === "inside" && [middle - half, middle + half];
        });
    };
    const pan = (axis: "x" | "y", share: number) => () => {
        const moved = zoomsOf(chart).find(({ id }) => id.startsWith(axis))?.id;
        change(
            chart,
            ({ id, start, end }) => id === moved && [start + share * (end - start), end + share * (end - start)],
        );
    };
    const reset = () => change(chart, ({ type }) => type === "inside" && [0, 100]);
    const down = points.length > 0 ? -0.2 : 0.2; // names run downwards, and figures upwards
    const hasY = zoomsOf(chart).some(({ id }) => id.startsWith("y"));
    onKeys(holder, {
        "+": zoom(0.5),
        "=": zoom(0.5),
        "-": zoom(2),
        0: reset,
        ArrowLeft: pan("x", -0.2),
        ArrowRight: pan("x", 0.2),
        ...(hasY && { ArrowUp: pan("y", -down), ArrowDown: pan("y", down) }),
    });
    holder.addEventListener("dblclick", reset);
    // A plain wheel scrolls the page. ECharts would take it whatever its options say.
    const guard = (event: Event) => {
        if (!(event as WheelEvent).ctrlKey) {
            event.stopPropagation();
        }
    };
    ["wheel", "mousewheel"].forEach((name) => holder.addEventListener(name, guard, { capture: true }));
    drawing.tools.prepend(
        button("+", "Zoom in (or Ctrl and the wheel)", zoom(0.5)),
        button("−", "Zoom out", zoom(2)),
        button("↺", "Reset the zoom", reset),
    );
    if (xRange && xRange[0] < xRange[1]) {
        zoomWithGroup(chart, holder, drawing, xRange);
    } else {
        remember(chart, drawing);
    }
}
