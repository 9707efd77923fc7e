// The selection, which lives in the URL's fragment so that a link or the back button restores it.

const keys = ["launch", "input", "file", "line", "address", "gap", "view", "theme"] as const;

export type Selection = Partial<Record<(typeof keys)[number], string>>;

const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event("change"));
addEventListener("popstate", announce);

export function selection(): Selection {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The fragment of the present selection with those changes; `undefined` removes a key. */
export function linkTo(change: Selection): string {
    const next = { ...selection(), ...change };
    return `#${new URLSearchParams(keys.flatMap((key) => (next[key] ? [[key, next[key]]] : []))).toString()}`;
}

/** A step that is not worth a press of the back button, such as to the next line, replaces the last one. */
export function select(change: Selection, step: "push" | "replace" = "push"): void {
    history[`${step}State`](null, "", linkTo(change));
    announce();
}

/** Selects, and scrolls to the view even if it was the selected one already. */
export function goTo(change: Selection): void {
    select({ view: undefined }, "replace");
    select(change);
}

/** A change of launch or input, which also lets go of the line and the view. */
export function refocus(focus: Pick<Selection, "launch" | "input">): Selection {
    return { ...Object.fromEntries(keys.map((key) => [key, undefined])), theme: selection().theme, ...focus };
}

export function onSelect(listener: () => void, signal?: AbortSignal): void {
    changes.addEventListener("change", listener, { signal });
}
