// What a timeline draws, and on which lane: steps, blamed gaps and the spans of each track, group by group.
import { printable } from "../data/format";
import { groupBy, type Part } from "../data/frame";
import type { SpanKeys } from "../data/report";
import { titleOf, type Drawing } from "../drawing";

export interface Span {
    kind: "step" | "gap" | "span";
    /** In the view's table, or in that of its steps or gaps. */
    row: number;
    group: string;
    track: string;
    level: number;
    start: number;
    end: number;
    category: string;
    label: string;
    /** How many spans it stands for, and the share of its length that they fill. */
    count: number;
    filled: number;
}

export interface Lanes {
    /** Empty for a track's lower levels. */
    names: string[];
    /** Each lane's spans, the longest first so that a brief one is drawn over it. */
    spans: Span[][];
    /** The lanes at which each lane's group begins and ends. */
    groupOf: [first: number, end: number][];
}

const lanesInSight = 44;

function read(kind: Span["kind"], keys: SpanKeys = {}, { frame, rows }: Pick<Part, "frame" | "rows">): Span[] {
    const column = (key: keyof SpanKeys) => frame.column(keys[key]);
    const [start, end, duration, label] = [column("start"), column("end"), column("duration"), column("label")];
    const [group, track, category] = [column("group"), column("track"), column("category")];
    const ownTrack = { step: "steps", gap: "blamed gaps", span: undefined }[kind];
    return rows.map((row) => ({
        kind,
        row,
        group: group.text(row),
        track: ownTrack ?? track.text(row),
        level: 0,
        start: start.number(row),
        end: end.exists ? end.number(row) : start.number(row) + duration.number(row),
        category: kind === "step" ? "step" : (kind === "gap" ? label : category).text(row),
        label: printable(label.brief(row)),
        count: 1,
        filled: 1,
    }));
}

export function spansOf(drawing: Drawing): Span[] {
    const { spec, layout } = drawing;
    const merged = new Map(layout.merged.map((entry) => [entry[0], entry]));
    const spans = read("span", spec, drawing);
    for (const span of spans) {
        const [, count = 1, start = span.start, end = span.end, busy = end - start] = merged.get(span.row) ?? [];
        Object.assign(span, { level: layout.levels[span.row] ?? 0, count, start, end });
        span.filled = count > 1 ? busy / (end - start) || 0 : 1;
    }
    const marks = [...read("step", spec.steps, drawing.side("steps")), ...read("gap", spec.gaps, drawing.side("gaps"))];
    return [...marks, ...spans].filter(({ start, end }) => Number.isFinite(end - start) && end >= start);
}

export function groupName(drawing: Drawing, group: string): string {
    const column = drawing.frame.column(drawing.spec.group);
    return printable(column.isText ? group : `${titleOf(drawing, column)} ${group}`);
}

/** Tracks get as many levels as fit in sight. Deeper spans share the lowest one. */
export function lanesOf(drawing: Drawing, spans: Span[]): Lanes {
    const order = [...new Set(spans.filter(({ kind }) => kind === "span").map(({ group }) => group))];
    const groups = [...groupBy(spans, ({ group }) => group)]
        .sort(([a], [b]) => order.indexOf(a) - order.indexOf(b))
        .map(([name, members]) => {
            const tracks = [...groupBy(members, ({ track }) => track)].map(([title, own]) => {
                return { title, own, levels: own.reduce((most, { level }) => Math.max(most, level + 1), 1) };
            });
            return { name, tracks };
        });
    const depths = groups.flatMap(({ tracks }) => tracks.map(({ levels }) => levels));
    const lanesAt = (most: number) => depths.reduce((sum, depth) => sum + Math.min(depth, most), 0);
    let most = 1;
    while (most < lanesInSight && lanesAt(most + 1) <= lanesInSight) {
        ++most;
    }
    const lanes: Lanes = { names: [], spans: [], groupOf: [] };
    for (const { name, tracks } of groups) {
        const bounds: [number, number] = [lanes.names.length, 0];
        const prefix = order.length > 1 && name ? `${groupName(drawing, name)} · ` : "";
        for (const { title, own, levels } of tracks) {
            const byLevel = groupBy(own, ({ level }) => Math.min(level, most - 1));
            for (let level = 0; level < Math.min(levels, most); ++level) {
                bounds[1] = lanes.names.push(level === 0 ? prefix + title : "");
                lanes.spans.push((byLevel.get(level) ?? []).sort((a, b) => b.end - b.start - (a.end - a.start)));
                lanes.groupOf.push(bounds);
            }
        }
    }
    return lanes;
}
