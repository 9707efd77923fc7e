// For tests/bench/html.sh.
//   node bench.js make launches|listing|series COUNT   prints constructed results
//   node bench.js open PAGE...                         prints the seconds until each is usable
import type { Page } from "playwright-core";
import { longListing, longSeries, manyLaunches } from "./constructed";
import { closeBrowser, visit } from "./harness";

/** From the start of navigation until the first screen, with its charts, is painted and the page is idle. */
async function secondsUntilUsable(page: Page): Promise<number> {
    await page.locator(".card").first().locator("tbody tr, canvas").first().waitFor({ state: "attached" });
    return page.evaluate(async () => {
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        return performance.now() / 1000;
    });
}

const [command, ...rest] = process.argv.slice(2);
if (command === "make") {
    const make = { launches: manyLaunches, listing: longListing, series: longSeries }[rest[0] ?? ""];
    console.log(JSON.stringify(make?.(Number(rest[1]))));
} else {
    for (const path of rest) {
        const times = [];
        for (let run = 0; run < Number(process.env.RUNS ?? 3); ++run) {
            times.push(await visit(path, secondsUntilUsable));
        }
        console.log(Math.min(...times));
    }
    await closeBrowser();
}
