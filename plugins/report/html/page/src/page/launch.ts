// The heading that says which launch the views below it are about.
import { counted, printable } from "../data/format";
import type { Focus, Run } from "../data/run";
import { linkTo, refocus } from "../state";
import { element } from "../widgets/dom";

function omission(run: Run, focus: Focus, scope: "launch" | "input"): HTMLElement {
    const stand = run.representatives.get(focus.kernel) ?? "";
    const hasStandIn = scope === "launch" && run.details.launch.includes(stand);
    const others = counted(run.details[scope].length, "other");
    const remedy = scope === "launch" ? "Choose it with --kernel or --launch" : "Analyse it by itself";
    return element(
        "p.notice",
        {},
        `This report has no details of this ${scope}: it keeps them for ${others}. `,
        hasStandIn &&
            element("a", { href: linkTo(refocus({ launch: stand })) }, `Launch ${stand} stands for this kernel.`),
        ` ${remedy} to get them.`,
    );
}

export function launchBanner(run: Run, focus: Focus): HTMLElement[] {
    const scopes = ["launch", "input"] as const;
    const notices = scopes.filter(
        (scope) => run.omitted[scope] > 0 && focus[scope] && !run.details[scope].includes(focus[scope]),
    );
    const launch = run.launches.get(focus.launch);
    if (!launch) {
        return notices.map((scope) => omission(run, focus, scope));
    }
    const siblings = run.launchesOf.get(launch.kernel)?.length ?? 1;
    const isTypical = siblings > 2 && run.representatives.get(launch.kernel) === launch.key;
    const facts = [
        `launch ${launch.key}`,
        siblings > 1 && `${isTypical ? "typical" : "one"} of ${counted(siblings, "launch", "launches")}`,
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
        ),
        ...notices.map((scope) => omission(run, focus, scope)),
    ];
}
