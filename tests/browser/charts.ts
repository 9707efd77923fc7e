import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { everyKind } from "./constructed";
import { card, cells, chartIn, colouredPixels, pageOf, savedAt, tipAt, visit, windowOf } from "./harness";
import { Results } from "./results";

async function paintsEveryChart(page: Page): Promise<void> {
    for (const view of ["busy", "roofline", "points", "samples", "states", "mix", "cores", "spans"]) {
        assert.ok((await colouredPixels(await chartIn(card(page, view)))) > 50, view);
    }
    const stacks = await chartIn(card(page, "states"));
    const before = await colouredPixels(stacks);
    await stacks.click({ position: { x: ((await stacks.boundingBox())?.width ?? 0) / 2 - 40, y: 11 } });
    assert.ok((await colouredPixels(stacks)) < 0.9 * before, "the legend hides a series");
    const hidden = await colouredPixels(stacks);
    await stacks.press("3");
    assert.ok((await colouredPixels(stacks)) < 0.9 * hidden, "and so does its number");
}

async function tellsFigures(page: Page): Promise<void> {
    const tip = async (view: string, across: number, down: number) =>
        tipAt(await chartIn(card(page, view)), across, down);
    assert.deepEqual(await tip("busy", 0.5, 0.37), ["L2", "share", "33.33%"]);
    // 100 stacks of 200 cycles. The 51st has 1 + 150 % 7, 2 + 151 % 7 and 3 + 152 % 7 warps.
    const stack = ["cycle 10,000", "total", "18", "wait", "8", "issue", "6", "transpose(float*, int)", "4"];
    assert.deepEqual(await tip("states", 0.505, 0.5), stack);
    assert.deepEqual(await tip("cores", 0.505, 0.7), ["load", "50.00%", "core", "7", "cycle", "10,000"]);
    assert.deepEqual((await tip("spans", 0.02, 0.4)).slice(0, 5), ["issue", "issue", "900 cycles", "wave", "wave 1"]);
    assert.deepEqual(await tip("samples", 0, 0.5), ["cycle 0", "ipc", "2", "read", "0 B/s"]);
    await card(page, "roofline").getByRole("button", { name: "Show the figures as a table" }).click();
    assert.deepEqual(await cells(card(page, "roofline")), [["transpose(float*, int)", "0.25", "200 Gop/s"]]);
}

async function zoomsTogether(page: Page): Promise<void> {
    const shown = (view: string) => windowOf(card(page, view));
    // Together they span -100, half a stack before the first, to 20,000.
    await (await chartIn(card(page, "samples"))).press("+");
    for (const view of ["samples", "states", "cores", "spans"]) {
        assert.deepEqual(await shown(view), [4925, 14975], view);
    }
    assert.equal((await tipAt(await chartIn(card(page, "cores")), 0.1, 0.7)).at(-1), "6,000");
    const top = await page.evaluate(() => scrollY);
    await page.mouse.wheel(0, 100);
    await page.waitForFunction((before) => scrollY > before, top);
    assert.deepEqual(await shown("cores"), [4925, 14975], "a plain wheel scrolls the page");
    await card(page, "spans").getByRole("button", { name: "Reset the zoom" }).click();
    assert.deepEqual(await shown("samples"), [-100, 20000]);
}

async function savesImages(page: Page): Promise<void> {
    for (const [view, name, signature] of [
        ["cores", "cores.png", "PNG"],
        ["traffic", "traffic.svg", "<svg"],
    ] as const) {
        const save = card(page, view).getByRole("button", { name: "Save as an image" });
        const [download] = await Promise.all([page.waitForEvent("download"), save.click()]);
        assert.equal(download.suggestedFilename(), name);
        assert.ok(
            readFileSync(await savedAt(download))
                .subarray(0, 8)
                .includes(signature),
        );
    }
}

/** Every kind of view on one row, on absent and infinite cells, and on columns that do not exist. */
function degenerate(): Results {
    const results = new Results().table("one", ["a double", "b double"], [[0, 0]]).table(
        "holes",
        ["a double", "b double"],
        [
            [null, "inf"],
            ["-inf", null],
            [1, -1],
        ],
    );
    const kinds = "table findings bars stacked lines heatmap scatter roofline tree timeline listing flow".split(" ");
    for (const [table, a, b] of [
        ["one", "a", "b"],
        ["holes", "a", "b"],
        ["one", "no", "none"],
    ] as const) {
        const keys = { x: a, y: b, value: b, values: [b], label: a, track: a, start: a, end: b, category: a };
        for (const kind of kinds) {
            results.view(kind, table, kind, {
                name: `${kind}-${table}-${a}`,
                ...keys,
                text: a,
                heat: b,
                from: a,
                to: b,
            });
        }
    }
    return results;
}

async function survivesDegenerateData(page: Page): Promise<void> {
    assert.equal(await page.locator(".card").count(), 36);
    for (const chart of await page.locator(".chart").all()) {
        await (await chartIn(chart)).hover();
    }
}

export function testCharts(): void {
    const path = pageOf(everyKind());
    it("paints every kind of chart", () => visit(path, paintsEveryChart));
    it("tells the figures under the pointer", () => visit(path, tellsFigures));
    it("zooms charts that share an axis together", () => visit(path, zoomsTogether));
    it("saves images", () => visit(path, savesImages));
    it("survives degenerate data", () => visit(pageOf(degenerate()), survivesDegenerateData));
}
