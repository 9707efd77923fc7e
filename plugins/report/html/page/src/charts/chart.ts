// An ECharts chart that is made when it scrolls into sight, and can be zoomed and saved.
import { BarChart, CustomChart, LineChart, ScatterChart } from "echarts/charts";
import {
    DataZoomComponent,
    GridComponent,
    LegendComponent,
    TooltipComponent,
    VisualMapContinuousComponent,
} from "echarts/components";
import { init, use, type ECharts, type EChartsCoreOption } from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import type { EChartsOption } from "echarts";
import { extent } from "../data/frame";
import type { Drawing } from "../drawing";
import { button, download, element, onKeys } from "../widgets/dom";
import { colour, font } from "../widgets/theme";
import { addZoom, type Point } from "./zoom";

use([BarChart, CustomChart, LineChart, ScatterChart, CanvasRenderer]);
use([DataZoomComponent, GridComponent, LegendComponent, TooltipComponent]);
use([VisualMapContinuousComponent]);

export interface Chart {
    height: number;
    /** Called once the chart is in sight. */
    option(chart: ECharts): EChartsOption;
    /** The full range of an x axis that zooms with the others of its `x_group`. */
    xRange?: [number, number];
    /** What zooming in keeps in sight. */
    points?: Point[];
}

function saveImage(chart: ECharts, { spec, title }: Drawing): void {
    const [scale, heading] = [2, 40];
    const plot = chart.renderToCanvas({ pixelRatio: scale, backgroundColor: colour("card") });
    const canvas = element("canvas", { width: plot.width, height: plot.height + heading * scale });
    const pen = canvas.getContext("2d");
    if (pen) {
        pen.fillStyle = colour("card");
        pen.fillRect(0, 0, canvas.width, canvas.height);
        pen.drawImage(plot, 0, heading * scale);
        pen.fillStyle = colour("text");
        pen.font = `600 ${15 * scale}px ${font}`;
        pen.fillText(title, 12 * scale, 26 * scale);
        download(`${spec.name}.png`, canvas.toDataURL("image/png"));
    }
}

/** The x ranges of the charts of each `x_group`, started or not. */
const rangesOf = new Map<string, Set<[number, number]>>();

/** Gives the chart its group's whole range and margin, so that equal x values stand one above the other. */
function alignWithGroup(option: EChartsOption, group: string): [number, number] {
    const [min, max] = extent([...(rangesOf.get(group) ?? [])].flat());
    Object.assign(option.xAxis ?? {}, { min, max });
    Object.assign(option.grid ?? {}, innerWidth < 700 ? {} : { left: 124 });
    return [min, max];
}

function joinGroup({ spec, signal }: Drawing, { xRange }: Chart): void {
    if (spec.x_group !== undefined && xRange) {
        const ranges = rangesOf.get(spec.x_group) ?? new Set();
        rangesOf.set(spec.x_group, ranges.add(xRange));
        signal.addEventListener("abort", () => ranges.delete(xRange));
    }
}

/** The keys 1 to 9 do what a click on the legend's entries does. */
function toggleByKeys(chart: ECharts, holder: HTMLElement, { legend }: EChartsOption): void {
    const names = [legend].flat()[0]?.data?.slice(0, 9) ?? [];
    const toggle = (name: unknown) => () => chart.dispatchAction({ type: "legendToggleSelect", name });
    onKeys(holder, Object.fromEntries(names.map((name, at) => [at + 1, toggle(name)])));
}

function start(holder: HTMLElement, drawing: Drawing, description: Chart): ECharts {
    const chart = init(holder);
    const option = description.option(chart);
    const group = drawing.spec.x_group;
    const xRange = description.xRange && group !== undefined ? alignWithGroup(option, group) : description.xRange;
    const look = { animation: false, textStyle: { fontFamily: font, color: colour("muted") } };
    chart.setOption({ ...look, ...option } as EChartsCoreOption);
    if (option.dataZoom) {
        addZoom(chart, holder, drawing, xRange, description.points);
    }
    toggleByKeys(chart, holder, option);
    const resizes = new ResizeObserver(() => {
        if (holder.clientWidth > 0 && holder.clientWidth !== chart.getWidth()) {
            chart.resize();
        }
    });
    resizes.observe(holder);
    drawing.signal.addEventListener("abort", () => {
        resizes.disconnect();
        chart.dispose();
    });
    return chart;
}

export function mount(drawing: Drawing, description: Chart): HTMLElement {
    const style = `height:${description.height}px`;
    const holder = element("div.chart", { style, tabindex: 0, role: "img", "aria-label": drawing.title });
    let chart: ECharts | undefined;
    const started = () => (chart ??= start(holder, drawing, description));
    const sight = new IntersectionObserver(
        (entries) => {
            if (entries.some((entry) => entry.isIntersecting)) {
                started();
            }
        },
        { rootMargin: "300px" },
    );
    sight.observe(holder);
    joinGroup(drawing, description);
    holder.addEventListener("focus", started); // keys may come before the observer has reported
    addEventListener("beforeprint", started, { signal: drawing.signal });
    drawing.signal.addEventListener("abort", () => sight.disconnect());
    drawing.tools.append(button("PNG", "Save as an image", () => saveImage(started(), drawing)));
    return holder;
}
