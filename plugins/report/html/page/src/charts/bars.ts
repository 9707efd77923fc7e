// Bars with a name each, side by side or stacked.
import type { BarSeriesOption } from "echarts";
import { groupBy, type Column } from "../data/frame";
import { basisOf, figureText, titleOf, type Drawing, type Drawn } from "../drawing";
import { colour } from "../widgets/theme";
import { tip } from "../widgets/tooltip";
import { Bands } from "./bands";
import { mount } from "./chart";
import { categoryAxis, legend, plotArea, seriesOf, tooltip, valueAxis, type Series } from "./parts";
import { slider, wheelZoom } from "./zoom";

const bandsInSight = 30;

/** A series' row in each band. */
type Bars = Series & { rowAt: (number | undefined)[] };

function arrange(drawing: Drawing, label: Column): { names: string[]; series: Bars[] } {
    const bands = new Bands(drawing, label, true);
    const all = seriesOf(drawing);
    const byBand = all.map(({ rows }) => groupBy(rows, (row) => bands.of(row)));
    // Rows of one series that share a label get a bar each.
    const slots = bands.names.flatMap((name, band) => {
        const count = byBand.reduce((most, rows) => Math.max(most, rows.get(band)?.length ?? 0), 1);
        return Array.from({ length: count }, (_, repeat) => ({ name, band, repeat }));
    });
    const series = all.map((one, at) => ({ ...one, rowAt: slots.map((s) => byBand[at]?.get(s.band)?.[s.repeat]) }));
    return { names: slots.map(({ name }) => name), series };
}

function barSeries(drawing: Drawing, bars: Bars, isStacked: boolean, isLabelled: boolean): BarSeriesOption {
    const { name, value, rowAt } = bars;
    const outlined = { opacity: 0.55, borderType: "dashed" as const, borderWidth: 1, borderColor: colour("text") };
    return {
        type: "bar",
        name,
        color: bars.colour,
        stack: isStacked ? "all" : undefined,
        barMaxWidth: 22,
        barCategoryGap: "30%",
        barGap: "10%",
        itemStyle: { borderRadius: isStacked ? 0 : 2 },
        data: rowAt.map((row = -1) => ({
            value: Number.isFinite(value.number(row)) ? value.number(row) : "-",
            itemStyle: basisOf(drawing, value, row) === "assumed" ? outlined : undefined,
        })),
        label: {
            show: isLabelled,
            position: "right",
            color: colour("text"),
            formatter: ({ dataIndex }) => figureText(drawing, value, rowAt[dataIndex] ?? -1),
        },
    };
}

export function drawNamedBars(drawing: Drawing, label: Column, isStacked: boolean): Drawn {
    const { spec } = drawing;
    const { names, series } = arrange(drawing, label);
    const isUpright = !label.isText && names.length > 12;
    const isSparse = series.every(({ rows }) => rows.length * series.length <= names.length); // one bar to a name
    const isLabelled = !isUpright && !isStacked;
    const scrolls = !isUpright && names.length > bandsInSight;
    const bandHeight = isStacked || isSparse || series.length === 1 ? 23 : Math.min(16 * series.length + 10, 120);
    const area = plotArea(series.length > 1, isUpright);
    const [{ unit } = { unit: "" }] = series;
    const title =
        (isUpright ? spec.y_title : spec.x_title) ??
        (series.length === 1 && series[0]?.name !== "value" ? series[0]?.name : "") ??
        "";
    const figures = { ...valueAxis(isUpright ? "y" : "x", title, unit), max: spec.max };
    const describe = (band: number) =>
        series
            .filter(({ value, rowAt }) => value.has(rowAt[band] ?? -1))
            .map((bars) => ({ ...bars, value: figureText(drawing, bars.value, bars.rowAt[band] ?? -1) }));
    const content = mount(drawing, {
        height: isUpright ? 300 : area.top + area.bottom + bandHeight * Math.min(names.length, bandsInSight),
        option: () => ({
            grid: isUpright ? area : { ...area, left: 8, right: isLabelled ? 76 : 30 },
            legend: legend(series.map(({ name }) => name)),
            xAxis: isUpright ? categoryAxis("x", spec.x_title ?? titleOf(drawing, label), names) : figures,
            yAxis: isUpright ? figures : categoryAxis("y", spec.y_title ?? "", names),
            dataZoom: isUpright
                ? [wheelZoom("x"), slider("x")]
                : [{ ...wheelZoom("y"), endValue: bandsInSight - 1 }, ...(scrolls ? [slider("y")] : [])],
            tooltip: {
                ...tooltip("axis", ([first]) =>
                    tip(names[first?.dataIndex ?? 0] ?? "", describe(first?.dataIndex ?? 0)),
                ),
                axisPointer: { type: "shadow" },
            },
            series: series.map((bars) => barSeries(drawing, bars, isStacked || isSparse, isLabelled)),
        }),
    });
    return { content, compact: (!isStacked || spec.split !== undefined) && !(isUpright && names.length > 40) };
}

export function drawBars(drawing: Drawing): Drawn {
    return drawNamedBars(drawing, drawing.frame.column(drawing.spec.label), false);
}
