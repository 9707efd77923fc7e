// The style sheet's colours, for what is drawn on a canvas or saved as a picture.

export const font = 'system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif';

export function colour(name: "text" | "muted" | "card" | "wash" | "rule" | "accent" | "hot"): string {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

const series = [
    ...["#3b7ddd", "#f08228", "#2ba574", "#dc4a5b", "#9168d8", "#22b2c9"],
    ...["#d9b021", "#e272b7", "#8a6a4f", "#8fb83a", "#7c8aa0", "#4650b8"],
];

/** Readable in both themes. Past the list, hues are a golden angle apart. */
export function seriesColour(index: number): string {
    return series[index] ?? `hsl(${Math.round(index * 137.5) % 360}, 55%, ${48 + 9 * (index % 3)}%)`;
}

const heat = ["#fdf3d8", "#fdc86c", "#f5843a", "#d13d45", "#7d1d5c"];
const darkHeat = ["#241f3d", "#6b2470", "#c43e52", "#f68d32", "#fbe98a"];

/** From low to high; low is nearest the background. */
export function heatColours(): string[] {
    return document.documentElement.dataset.theme === "dark" ? darkHeat : heat;
}
