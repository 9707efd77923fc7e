// A series that we paint ourselves, inside ECharts' axes. An object for each of 100,000 cells would be too slow.
import type { CustomSeriesOption, LineSeriesOption } from "echarts";
import type { ECharts } from "echarts/core";
import { element } from "../widgets/dom";
import { font } from "../widgets/theme";
import { floatTip } from "../widgets/tooltip";

export interface Surface {
    pen: CanvasRenderingContext2D;
    width: number;
    height: number;
    /** From values on the axes to pixels of the plot area. */
    point: (x: number, y: number) => [number, number];
    /** The names that are switched off in the legend. */
    hidden: ReadonlySet<string>;
}

export interface Raster {
    paint(surface: Surface): void;
    /** What is at those values of the axes. `pixel` is the width of one pixel, in x. */
    describe?(x: number, y: number, pixel: number): HTMLElement | undefined;
}

/** For a linear x axis, which is asked about every cell. */
export function linearX({ point }: Surface, [low, high]: [number, number]): (x: number) => number {
    const [first, last] = [Math.floor(low), Math.ceil(high)]; // an axis of names has only whole positions
    const [[left], [right]] = [point(first, 0), point(last, 0)];
    return (x) => left + ((x - first) * (right - left)) / (last - first);
}

/** Whole pixels, and at least one, so that neighbours leave no seam and nothing vanishes. */
export function fillBox({ pen, width }: Surface, left: number, right: number, top: number, bottom: number): void {
    if (right >= 0 && left <= width) {
        const [x, y] = [Math.round(Math.max(left, 0)), Math.round(top)];
        pen.fillRect(x, y, Math.max(1, Math.round(Math.min(right, width)) - x), Math.max(1, Math.round(bottom) - y));
    }
}

/** Empty series that give the legend its entries. */
export function legendEntries(entries: { name: string; colour: string }[]): LineSeriesOption[] {
    return entries.map(({ name, colour }) => ({ type: "line", name, color: colour, data: [] }));
}

function followPointer(chart: ECharts, raster: Raster): void {
    const holder = chart.getDom();
    const show = (event: MouseEvent) => {
        const { left, top } = holder.getBoundingClientRect();
        const [across, down] = [event.clientX - left, event.clientY - top];
        const [x = 0, y = 0] = chart.convertFromPixel("grid", [across, down]);
        const [next = 0] = chart.convertFromPixel("grid", [across + 1, down]);
        floatTip(chart.containPixel("grid", [across, down]) ? raster.describe?.(x, y, next - x) : undefined, event);
    };
    holder.addEventListener("mousemove", show);
    holder.addEventListener("mouseleave", () => floatTip());
}

export function rasterSeries(chart: ECharts, raster: Raster): CustomSeriesOption {
    let hidden = new Set<string>();
    chart.on("legendselectchanged", (event) => {
        const { selected } = event as { selected: Record<string, boolean> };
        hidden = new Set(Object.keys(selected).filter((name) => !selected[name]));
        chart.setOption({ series: [{ id: "raster" }] });
    });
    if (raster.describe) {
        followPointer(chart, raster);
    }
    return {
        type: "custom",
        id: "raster",
        silent: true,
        z: 1,
        data: [[NaN, NaN]],
        renderItem: (params, api) => {
            const area = params.coordSys as unknown as Record<"x" | "y" | "width" | "height", number>;
            const [x, y] = [Math.round(area.x), Math.round(area.y)];
            const [width, height] = [Math.max(1, Math.round(area.width)), Math.max(1, Math.round(area.height))];
            const scale = Math.max(2, Math.ceil(devicePixelRatio)); // saved images are at twice the size
            const image = element("canvas", { width: width * scale, height: height * scale });
            const pen = image.getContext("2d");
            const point = (across: number, up: number): [number, number] => {
                const [left = 0, top = 0] = api.coord([across, up]);
                return [left - x, top - y];
            };
            if (pen) {
                pen.scale(scale, scale);
                pen.font = `11px ${font}`;
                raster.paint({ pen, width, height, point, hidden });
            }
            return { type: "image", style: { image, x, y, width, height } };
        },
    };
}

/** Where each of `count` bands of a category y axis begins and ends. */
export function laneEdges({ point }: Surface, count: number, height: number): (lane: number) => [number, number] {
    const [[, first], [, second]] = [point(0, 0), point(0, 1)];
    const pitch = count > 1 ? second - first : height;
    return (lane) => [first + (lane - 0.5) * pitch, first + (lane + 0.5) * pitch];
}

/** Of a chart with that many lanes: room for each one's name, until the chart would not fit a screen. */
export function heightForLanes(count: number): number {
    const margins = 102;
    return margins + Math.max(50, Math.min(24 * count, Math.max(340, Math.min(15 * count, 690))));
}
