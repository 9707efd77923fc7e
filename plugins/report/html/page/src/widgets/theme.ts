// The style sheet's colours, for what is drawn on a canvas or saved as a picture.

export const font = 'system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif';

export function colour(name: "text" | "muted" | "card" | "wash" | "rule" | "accent" | "hot"): string {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

const series = [
    ...["#3b7ddd", "#f08228", "#2ba574", "#dc4a5b", "#9168d8", "#22b2c9"],
    ...["#d9b021", "#e272b7", "#8a6a4f", "#8fb83a", "#7c8aa0", "#4650b8"],
];

const [grey, red, green] = ["#aab3c2", "#dc4a5b", "#2ba574"];

/** Each name's colour, so that it has the same in every chart. Some states are expected in a certain one. */
const assigned = new Map([
    ["idle", grey],
    ["stall", red],
    ["stalled", red],
    ["executing", green],
]);

/** A colour for each, readable in both themes. Past the list, hues are a golden angle apart. */
export function coloured<Item extends { name: string }>(items: Item[]): (Item & { colour: string })[] {
    if (items.length === 1) {
        return items.map((item) => ({ ...item, colour: series[0] ?? grey }));
    }
    const wanted = items.map(({ name }) => assigned.get(name.toLowerCase()));
    const free = series.filter((candidate) => !wanted.includes(candidate));
    const spare = (at: number) => `hsl(${Math.round(at * 137.5) % 360}, 55%, ${48 + 9 * (at % 3)}%)`;
    return items.map((item, at) => {
        const isFirstToWantIt = wanted.indexOf(wanted[at]) === at;
        const chosen = (isFirstToWantIt ? wanted[at] : undefined) ?? free.shift() ?? spare(at);
        assigned.set(item.name.toLowerCase(), wanted[at] ?? chosen);
        return { ...item, colour: chosen };
    });
}

/** Where gaps are blamed, they alone are warm. */
export const gapColours = ["#dc4a5b", "#f08228", "#c9349b", "#b8860b", "#9c3b1e", "#e272b7"];
export const workColours = ["#2ba574", "#9168d8", "#22b2c9", "#3b7ddd", "#6f9bd1", "#4650b8", "#8fb83a", "#2d7480"];

const heat = ["#fdf3d8", "#fdc86c", "#f5843a", "#d13d45", "#7d1d5c"];
const darkHeat = ["#241f3d", "#6b2470", "#c43e52", "#f68d32", "#fbe98a"];

/** From low to high; low is nearest the background. */
export function heatColours(): string[] {
    return document.documentElement.dataset.theme === "dark" ? darkHeat : heat;
}
