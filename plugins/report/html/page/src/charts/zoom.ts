// Zooming by wheel, button and key. Charts of one `x_group` share their window on the x axis.
import type { DataZoomComponentOption } from "echarts";
import type { ECharts } from "echarts/core";
import type { Drawing } from "../drawing";
import { button, onKeys } from "../widgets/dom";
import { colour } from "../widgets/theme";

/** In percent of the axis. */
type Window = [start: number, end: number];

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

function windowsOf(chart: ECharts): Map<string, Window> {
    const zooms = chart.getOption().dataZoom as { id: string; type: string; start: number; end: number }[];
    return new Map(zooms.filter(({ type }) => type === "inside").map(({ id, start, end }) => [id, [start, end]]));
}

function change(chart: ECharts, to: (window: Window, id: string) => Window): void {
    const batch = [...windowsOf(chart)].map(([dataZoomId, window]) => {
        const [start, end] = to(window, dataZoomId);
        const width = Math.min(end - start, 100);
        const first = Math.max(0, Math.min(start, 100 - width));
        return { dataZoomId, start: first, end: first + width };
    });
    chart.dispatchAction({ type: "dataZoom", batch });
}

/** The x values on show in each group, and the way to tell its charts. */
const groups = new Map<string, { shown?: [number, number]; followers: Set<() => void> }>();

function zoomWithGroup(
    chart: ECharts,
    holder: HTMLElement,
    { spec, signal }: Drawing,
    [low, high]: [number, number],
): void {
    const name = spec.x_group ?? `view ${spec.name}`; // the charts of one split share their axis too
    const group = groups.get(name) ?? { followers: new Set() };
    groups.set(name, group);
    let isFollowing = false;
    const follow = () => {
        const [start, end] = (group.shown ?? [low, high]).map((x) => (100 * (x - low)) / (high - low));
        isFollowing = true;
        chart.dispatchAction({ type: "dataZoom", dataZoomId: "x", start, end });
        isFollowing = false;
    };
    chart.on("datazoom", () => {
        const [start, end] = windowsOf(chart).get("x") ?? [0, 100];
        const shown: [number, number] = [low + ((high - low) * start) / 100, low + ((high - low) * end) / 100];
        holder.dataset.window = shown.join(" ");
        if (!isFollowing) {
            group.shown = end - start < 100 ? shown : undefined;
            [...group.followers].filter((other) => other !== follow).forEach((other) => other());
        }
    });
    group.followers.add(follow);
    signal.addEventListener("abort", () => {
        group.followers.delete(follow);
        if (group.followers.size === 0) {
            groups.delete(name);
        }
    });
    if (group.shown) {
        follow();
    }
}

export function addZoom(chart: ECharts, holder: HTMLElement, drawing: Drawing, xRange?: [number, number]): void {
    const zoom = (factor: number) => () =>
        change(chart, ([start, end]) => {
            const [middle, half] = [(start + end) / 2, ((end - start) * factor) / 2];
            return [middle - half, middle + half];
        });
    const pan = (share: number) => () =>
        change(chart, ([start, end]) => [start + share * (end - start), end + share * (end - start)]);
    const reset = () => change(chart, () => [0, 100]);
    holder.tabIndex = 0;
    onKeys(holder, {
        "+": zoom(0.5),
        "=": zoom(0.5),
        "-": zoom(2),
        0: reset,
        ArrowLeft: pan(-0.2),
        ArrowRight: pan(0.2),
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
    }
}
