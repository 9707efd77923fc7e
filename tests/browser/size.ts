import assert from "node:assert/strict";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { everyKind, longListing, longSeries, manyLaunches } from "./constructed";
import { card, cells, pageOf, visit } from "./harness";

async function saysWhichLaunchesLackDetails(page: Page): Promise<void> {
    const launches = card(page, "all-launches");
    assert.equal(await launches.locator(".count").textContent(), "1,000 rows");
    assert.equal(await page.locator(".finding").count(), 1);
    await launches.locator(".grid").press("End");
    assert.equal((await cells(launches)).at(-1)?.[0], "999");
    await page.keyboard.press("Enter");
    assert.match(await page.locator(".banner .notice").innerText(), /no details of this launch.* 20 others/);
    assert.equal(await page.locator(".finding").count(), 0);
}

async function drawsOnlyLinesInSight(page: Page): Promise<void> {
    const listing = card(page, "isa");
    assert.ok((await cells(listing)).length < 60);
    await listing.getByRole("searchbox").fill("0x49999");
    await page.keyboard.press("Enter");
    assert.equal((await cells(listing, "tr.picked"))[0]?.[0], `0x${(16 * 49999).toString(16)}`);
    await listing.locator(".grid").evaluate((grid) => (grid.scrollTop = 21 * 1000));
    await listing.getByText("0x3e80", { exact: true }).waitFor();
}

/** The rows that a chart kept, by way of its table. */
async function keptRows(page: Page, view: string, sortBy?: string): Promise<string[][]> {
    await card(page, view).getByRole("button", { name: "Show the figures as a table" }).click();
    if (sortBy) {
        await card(page, view)
            .getByRole("button", { name: `Sort by ${sortBy}` })
            .click();
    }
    return cells(card(page, view));
}

async function keepsTheSpike(page: Page): Promise<void> {
    assert.match(await page.locator(".note").innerText(), /^Thinned to 1,000 of 30,000 rows/);
    assert.deepEqual((await keptRows(page, "samples", "ipc"))[0], ["10,000", "50"]);
}

async function thinsEachKindInItsWay(page: Page): Promise<void> {
    const cycles = async (view: string) => (await keptRows(page, view)).map(([cycle]) => cycle);
    assert.deepEqual((await cycles("states")).slice(0, 4), ["0", "0", "0", "2,000"], "whole stacks, every tenth");
    assert.deepEqual((await cycles("cores")).slice(7, 9), ["5,200", "10,600"], "whole columns, the hottest of each 27");
    assert.equal((await keptRows(page, "spans")).length, 30, "neighbours in pairs");
    assert.match(await card(page, "source").locator(".note").innerText(), /30 of 200 rows: the hottest/);
    await page.getByRole("link", { name: "k.cu:150" }).click();
}

export function testSize(): void {
    it("lists every launch, and says which lack details", () =>
        visit(pageOf(manyLaunches(1000), { max_details: 20 }), saysWhichLaunchesLackDetails));
    it("draws only the lines in sight of 50,000", () => visit(pageOf(longListing(50_000)), drawsOnlyLinesInSight));
    it("keeps a spike in a thinned series", () => visit(pageOf(longSeries(30_000), { max_rows: 1000 }), keepsTheSpike));
    it("thins each kind in its own way", () => visit(pageOf(everyKind(), { max_rows: 30 }), thinsEachKindInItsWay));
    it("refuses a limit of no rows", () => {
        assert.throws(() => pageOf(longSeries(3), { max_rows: 0 }), /max_rows must be at least 1/);
    });
}
