// Writes names and captions where they cover nothing.
import { range } from "../data/frame";
import type { Surface } from "./raster";

export type Pixel = [x: number, y: number];

/** Where the middle of a text's left end is, and which way it runs. */
export interface Spot {
    at: Pixel;
    angle: number;
}

const step = 6;
const clearance = 10;

export function along({ at: [x, y], angle }: Spot, distance: number): Pixel {
    return [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
}

/** Every few pixels of a stretch. */
export function pixelsOf(spot: Spot, length: number): Pixel[] {
    return range(Math.max(0, Math.ceil(length / step) + 1)).map((at) => along(spot, at * step));
}

export class Labels {
    private readonly taken: Pixel[] = [];
    private readonly lines: Pixel[] = [];

    constructor(private readonly surface: Surface) {}

    avoid(pixels: Pixel[]): void {
        this.taken.push(...pixels);
    }

    /** A text crosses a line only if it has nowhere else to go. */
    avoidLine(pixels: Pixel[]): void {
        this.lines.push(...pixels);
    }

    /** At the first of the spots that is free. `spots` is given the text's length. Returns where it stands. */
    write(text: string, spots: (length: number) => Spot[]): Pixel[] {
        const { pen, width, height } = this.surface;
        const length = pen.measureText(text).width;
        const isClear = (others: Pixel[], room: number) => (spot: Spot) =>
            pixelsOf(spot, length).every(([x, y]) => {
                const isInside = x > 2 && x < width - 2 && y > 5 && y < height - 5;
                return isInside && others.every(([a, b]) => Math.abs(a - x) > room || Math.abs(b - y) > room);
            });
        const [isFree, isOffLines] = [isClear(this.taken, clearance), isClear(this.lines, 5)];
        const all = spots(length);
        const spot = all.find((one) => isFree(one) && isOffLines(one)) ?? all.find(isFree);
        if (!spot) {
            return [];
        }
        this.avoid(pixelsOf(spot, length));
        pen.save();
        pen.translate(...spot.at);
        pen.rotate(spot.angle);
        pen.fillText(text, 0, 4);
        pen.restore();
        return pixelsOf(spot, length);
    }

    /** Near any of the points, with a faint line to each. */
    name(text: string, points: Pixel[]): void {
        const near = (length: number) =>
            [0, 16, -16, 30, -30, 50, -50, 70, -70].flatMap((down) =>
                points.flatMap(([x, y]) => {
                    const lefts = down === 0 ? [x + 12, x - 18 - length] : [x - length / 2, x - 4, x - length - 6];
                    return lefts.map((left): Spot => ({ at: [left, y + down], angle: 0 }));
                }),
            );
        const written = this.write(text, near);
        const { pen } = this.surface;
        pen.save();
        pen.setLineDash([]);
        [pen.strokeStyle, pen.globalAlpha, pen.lineWidth] = [pen.fillStyle, 0.35, 1];
        pen.beginPath();
        for (const [x, y] of written.length > 0 ? points : []) {
            const [toX, toY] = written.reduce((a, b) => (Math.abs(b[0] - x) < Math.abs(a[0] - x) ? b : a));
            pen.moveTo(x, y);
            pen.lineTo(toX, toY + (Math.abs(y - toY) > 7 ? 7 * Math.sign(y - toY) : 0));
        }
        pen.stroke();
        pen.restore();
    }
}
