// The heading that says which launch the views below it are about.
import { counted, printable } from "../data/format";
import type { Focus, Run } from "../data/run";
import { linkTo, refocus } from "../state";
import { element } from "../widgets/dom";

const remedies = {
    launch: "Choose it with --kernel or --launch",
    kernel: "Choose it with --kernel",
    input: "Analyse it by itself",
};

function omission(run: Run, focus: Focus, scope: keyof Focus): HTMLElement {
    const stand = run.kernels.get(focus.kernel)?.launch ?? "";
    const hasStandIn = scope === "launch" && run.details.launch.includes(stand);
    const others = counted(run.details[scope].length, "other");
    return element(
        "p.notice",
        {},
        `This report has no details of this ${scope}: it keeps them for ${others}. `,
        hasStandIn &&
            element("a", { href: linkTo(refocus({ launch: stand })) }, `Launch ${stand} stands for this kernel.`),
        ` ${remedies[scope]} to get them.`,
    );
}

export function launchBanner(run: Run, focus: Focus): HTMLElement[] {
    const scopes = (["launch", "kernel", "input"] as const).filter((scope) => run.lacksDetails(scope, focus[scope]));
    const notices = scopes.slice(0, 1).map((scope) => omission(run, focus, scope));
    const launch = run.launches.get(focus.launch);
    const kernel = run.kernels.get(focus.kernel);
    if (!launch || !kernel) {
        return notices;
    }
    const standsForIt = kernel.launch === launch.key;
    const among = counted(kernel.launches, "launch", "launches");
    const facts = [
        `launch ${launch.key}`,
        kernel.launches > 1 && `${standsForIt && kernel.launches > 2 ? "typical" : "one"} of ${among}`,
        launch.device,
        run.inputs.length > 1 && launch.input,
    ];
    const name = printable(launch.kernel);
    return [
        element("h2.kernel", { title: name }, name),
        element(
            "p.facts",
            {},
            launch.length && element("b", {}, launch.length),
            printable(facts.filter(Boolean).join(" · ")),
            standsForIt && kernel.allFixes && element("b.all-fixes", {}, `All fixes together: ${kernel.allFixes}`),
        ),
        ...notices,
    ];
}
