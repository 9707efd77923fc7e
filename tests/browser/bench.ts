// For tests/bench/html.sh. `node bench.js PAGE` prints the seconds until it is usable: on the clock, and of CPU.
import type { Page } from "playwright-core";
import { closeBrowser, visit } from "./harness";

/** From the start of navigation until the first screen, with its charts, is painted. */
async function secondsUntilUsable(page: Page): Promise<[wall: number, cpu: number]> {
    await page.locator(".card").first().locator("tbody tr, canvas").first().waitFor({ state: "attached" });
    const wall = await page.evaluate(async () => {
        for (let frame = 0; frame < 3; ++frame) {
            await new Promise(requestAnimationFrame);
        }
        return performance.now() / 1000;
    });
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    const { metrics } = await session.send("Performance.getMetrics");
    return [wall, metrics.find(({ name }) => name === "ProcessTime")?.value ?? NaN];
}

const runs = [];
for (let run = 0; run < Number(process.env.RUNS ?? 3); ++run) {
    runs.push(await visit(process.argv[2] ?? "", secondsUntilUsable));
}
console.log(runs.sort(([a], [b]) => a - b)[0]?.join(" "));
await closeBrowser();
