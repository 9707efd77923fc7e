// Places boxes in columns, with a lane of its own for each arrow.
import { groupBy } from "../data/frame";

export interface Box {
    /** Empty for the stand-in that carries an arrow across a column. */
    name: string;
    /** Room that its text needs. */
    least: number;
    column: number;
    top: number;
    height: number;
}

/** An arrow's way from one column to the next. */
export interface Hop {
    left: Box;
    right: Box;
    leftY: number;
    rightY: number;
}

export interface Arrow {
    from: Box;
    to: Box;
}

export const laneHeight = 30;
const boxGap = 14;

/** The first arrow between two boxes says which is on the left, unless that would close a cycle. */
function assignColumns(boxes: Box[], arrows: Arrow[]): void {
    const after = new Map(boxes.map((box) => [box, new Set<Box>()]));
    const leadsTo = (start: Box, goal: Box) => {
        const reached = new Set([start]);
        reached.forEach((box) => after.get(box)?.forEach((next) => reached.add(next)));
        return reached.has(goal);
    };
    for (const { from, to } of arrows) {
        if (!leadsTo(to, from)) {
            after.get(from)?.add(to);
        }
    }
    const pushRight = (box: Box) => {
        for (const next of after.get(box) ?? []) {
            if (next.column <= box.column) {
                next.column = box.column + 1;
                pushRight(next);
            }
        }
    };
    boxes.forEach(pushRight);
}

function route({ from, to }: Arrow, boxes: Box[]): Hop[] {
    const [first, last] = from.column < to.column ? [from, to] : [to, from];
    const hops: Hop[] = [];
    for (let left = first; left.column < last.column; ) {
        const column = left.column + 1;
        const right = column === last.column ? last : { name: "", least: 0, column, top: 0, height: 0 };
        if (right !== last) {
            boxes.push(right);
        }
        hops.push({ left, right, leftY: 0, rightY: 0 });
        left = right;
    }
    return hops;
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Centres lanes on a box's side, in the order of the boxes at their other ends. */
function spread(box: Box, hops: Hop[], side: "leftY" | "rightY"): void {
    hops.forEach((hop, at) => (hop[side] = box.top + box.height / 2 + (at - (hops.length - 1) / 2) * laneHeight));
}

/** Moves the boxes, adds the stand-ins to them, and returns each arrow's hops. */
export function layOut(boxes: Box[], arrows: Arrow[]): Hop[][] {
    assignColumns(boxes, arrows);
    const routes = arrows.map((arrow) => route(arrow, boxes));
    const entering = groupBy(routes.flat(), (hop) => hop.right);
    const leaving = groupBy(routes.flat(), (hop) => hop.left);
    const columns = [...groupBy(boxes, (box) => box.column)].sort(([a], [b]) => a - b);
    for (const [, members] of columns) {
        const wanted = (box: Box) => mean((entering.get(box) ?? []).map((hop) => hop.leftY)) || 0;
        let floor = 0;
        for (const box of members.sort((a, b) => wanted(a) - wanted(b))) {
            const into = (entering.get(box) ?? []).sort((a, b) => a.leftY - b.leftY);
            const out = [...groupBy(leaving.get(box) ?? [], (hop) => hop.right).values()];
            const lanes = Math.max(into.length, out.flat().length);
            box.height = Math.max(box.least, lanes * laneHeight + (box.name ? 8 : -boxGap));
            box.top = Math.max(floor, wanted(box) - box.height / 2);
            floor = box.top + box.height + boxGap;
            spread(box, into, "rightY");
            spread(box, out.flat(), "leftY");
        }
    }
    return routes;
}
