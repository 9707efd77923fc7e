// The bar that stays in sight: the choice of input, kernel and launch, the diagnostics and the theme.
import { baseName, counted, printable, shortened } from "../data/format";
import type { Report } from "../data/report";
import type { Focus, Run } from "../data/run";
import { refocus, select } from "../state";
import { button, element } from "../widgets/dom";
import { diagnosticsButton } from "./diagnostics";

const mostChoices = 300;

/** A list that is hidden while it offers no choice. */
class Chooser {
    readonly element: HTMLElement;
    private readonly list = element("select");

    constructor(label: string, choose: (value: string) => void) {
        this.element = element(
            "label.chooser",
            { "data-chooses": label.toLowerCase() },
            element("span", {}, label),
            this.list,
        );
        this.list.setAttribute("aria-label", label);
        this.list.addEventListener("change", () => choose(this.list.value));
    }

    show(values: string[], chosen: string, describe = (value: string) => value): void {
        const offered = [...new Set([...values.slice(0, mostChoices), chosen])];
        const options = offered.map((value) => new Option(shortened(printable(describe(value)), 100) || "none", value));
        this.list.replaceChildren(...options);
        this.list.value = chosen;
        this.element.hidden = offered.length < 2;
    }
}

export function describeInputs({ inputs }: Run): string {
    return inputs.length > 2 ? counted(inputs.length, "input") : printable(inputs.map(baseName).join(", "));
}

export class TopBar {
    readonly element: HTMLElement;
    private readonly input = new Chooser("Input", (input) => select(refocus({ input })));
    private readonly launch = new Chooser("Launch", (launch) => select(refocus({ launch })));
    private readonly kernel = new Chooser("Kernel", (kernel) => {
        select(refocus({ launch: this.run.kernels.get(kernel)?.launch }));
    });

    constructor(
        report: Report,
        private readonly run: Run,
    ) {
        const switchTheme = () => {
            select({ theme: document.documentElement.dataset.theme === "dark" ? "light" : "dark" }, "replace");
        };
        this.element = element(
            "header.top",
            {},
            element("h1", {}, "stallscope", element("span", { title: run.inputs.join("\n") }, describeInputs(run))),
            element("div.choosers", {}, this.input.element, this.kernel.element, this.launch.element),
            diagnosticsButton(report.run.diagnostics),
            button("◐", "Switch between light and dark", switchTheme),
        );
    }

    show(focus: Focus): void {
        const { details, launches, launchesOf, kernels, inputs } = this.run;
        const siblings = launchesOf.get(focus.kernel)?.map(({ key }) => key) ?? details.launch;
        const detailed = siblings.filter((key) => details.launch.includes(key));
        this.input.show(details.input.length > 0 ? inputs : [], focus.input);
        this.kernel.show([...kernels.keys()], focus.kernel, (name) => launchesOf.get(name)?.[0]?.brief ?? name);
        this.launch.show(detailed, focus.launch, (key) => {
            const { length, input = "" } = launches.get(key) ?? {};
            return [key, length, inputs.length > 1 && baseName(input)].filter(Boolean).join(" · ");
        });
    }
}
