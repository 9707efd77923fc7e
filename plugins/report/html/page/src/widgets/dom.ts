// Builds elements. Text only ever becomes a text node or an attribute's value.

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;
type Tag = keyof HTMLElementTagNameMap;

function fill<Made extends Element>(made: Made, attributes: Attributes, children: Child[]): Made {
    for (const [name, value] of Object.entries(attributes)) {
        if (value !== undefined && value !== "") {
            made.setAttribute(name, String(value));
        }
    }
    made.append(...children.filter((child) => child !== false && child !== undefined));
    return made;
}

/** `element("p.note", {}, "text")`: the tag may be followed by classes. */
export function element<Name extends Tag>(
    selector: Name | `${Name}.${string}`,
    attributes: Attributes = {},
    ...children: Child[]
): HTMLElementTagNameMap[Name] {
    const [tag, ...classes] = selector.split(".");
    return fill(document.createElement(tag as Name), { class: classes.join(" "), ...attributes }, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label: string, title: string, action: () => void): HTMLButtonElement {
    const made = element("button", { type: "button", title, "aria-label": title }, label);
    made.addEventListener("click", action);
    return made;
}

export function searchBox(label: string, onInput: (query: string) => void): HTMLInputElement {
    const box = element("input", { type: "search", placeholder: "Search", "aria-label": label });
    box.addEventListener("input", () => onInput(box.value.trim().toLowerCase()));
    return box;
}

/** A bar whose length is a share of its track. */
export function meter(share: number): HTMLElement {
    const percent = Number.isNaN(share) ? 0 : 100 * Math.min(Math.abs(share), 1);
    return element("span.meter", {}, element("i", { style: `width:${percent}%`, class: share < 0 ? "negative" : "" }));
}

/** Runs the action that the pressed key names, if there is one. */
export function onKeys(target: HTMLElement, actions: Record<string, () => void>): void {
    target.addEventListener("keydown", (event) => {
        const action = actions[event.key];
        if (action && event.target === target && !event.ctrlKey && !event.altKey && !event.metaKey) {
            event.preventDefault();
            action();
        }
    });
}

/** Scrolls to an element, and lets the keyboard go on from it or from the first thing in it that takes keys. */
export function moveFocus(to: HTMLElement): void {
    to.tabIndex = -1;
    to.scrollIntoView();
    const inside = [...to.querySelectorAll<HTMLElement>('[tabindex="0"]')].find((at) => at.checkVisibility());
    (inside ?? to).focus({ preventScroll: true });
}

export function download(name: string, dataUrl: string): void {
    element("a", { href: dataUrl, download: name }).click();
}
