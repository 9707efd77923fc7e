import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { application } from "./application";
import { card, chartIn, pageOf, tipAt, visit, windowOf } from "./harness";

/** The middle of a lane, as a share of the height of a chart with that many. */
const lane = (at: number, count: number) => (34 + 24 * (at + 0.5)) / (102 + 24 * count);

async function leadsFromAFindingToItsGap(page: Page): Promise<void> {
    assert.deepEqual(await page.locator(".card").first().locator("h4").allTextContents(), ["input-wait", "straggler"]);
    assert.deepEqual(await page.locator(".gain.slight + div .place").allTextContents(), ["rank 1"]);
    assert.match(await page.locator(".missing").innerText(), /need a profile/);
    await page.getByRole("link", { name: "on the timeline" }).click();
    // The longest gap is from 16 to 20 ms. Twice its length is shown on each side.
    assert.deepEqual(await windowOf(card(page, "spans")), [8e6, 28e6]);
    const chart = await chartIn(card(page, "spans"));
    assert.deepEqual((await tipAt(chart, 0.5, lane(1, 10))).slice(0, 3), [
        "input-wait: next(loader)",
        "input-wait",
        "4 ms",
    ]);
    await page.getByLabel("Zoom to a step or a gap").selectOption("step 2");
    assert.deepEqual(await windowOf(card(page, "spans")), [19.8e6, 30.2e6]);
}

async function showsRanksSideBySide(page: Page): Promise<void> {
    const name = async (at: number, count: number) =>
        (await tipAt(await chartIn(card(page, "spans")), 0.97, lane(at, count)))[0];
    // Each rank has its steps, its gaps, its stream, and a thread two levels deep.
    assert.deepEqual(
        [await name(5, 10), await name(8, 10), await name(9, 10)],
        ["step 3", "train_step", "next(loader)"],
    );
    await page.getByLabel("Show one, in more depth").selectOption("rank 1");
    assert.equal(await name(4, 5), "next(loader)");
    assert.equal(await page.getByRole("button", { name: "Save as an image" }).count(), 1);
}

async function mergesWithoutLosingTime(page: Page): Promise<void> {
    assert.match(await card(page, "spans").locator(".note").innerText(), /of 20,008 rows: brief neighbours are merged/);
    const chart = await chartIn(card(page, "spans"));
    const busy = await tipAt(chart, 0.1, lane(2, 5));
    assert.match(busy.join("|"), /^[\d,]+ spans; the longest is gemm.*\|filled\|100\.00%/);
    await chart.hover({ position: { x: ((await chart.boundingBox())?.width ?? 0) - 50, y: 34 + 24 * 2.5 } });
    assert.equal(await page.locator(".tip:visible").count(), 0, "the stream stays idle where it was");
}

export function testTimelines(): void {
    const path = pageOf(application(2, 4, 6));
    it("leads from a finding of the run to its gap", () => visit(path, leadsFromAFindingToItsGap));
    it("shows ranks side by side, or one of them", () => visit(path, showsRanksSideBySide));
    it("merges brief spans, and keeps busy and idle time", async () => {
        const large = pageOf(application(1, 4, 5000), { max_rows: 500 });
        assert.ok(statSync(large).size < statSync(path).size + 50_000);
        await visit(large, mergesWithoutLosingTime);
    });
}
