// The page agrees with itself and with the other reports, and each link leads to something.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { everyKind } from "./constructed";
import { card, cells, chartIn, colouredPixels, pageOf, scratchFile, visit, windowOf, writePage } from "./harness";
import { Results, times } from "./results";

const instance = (at: number) =>
    `void at::native::elementwise_kernel<128, 4, at::native::gpu_kernel_impl<at::native::Functor${at}<float>>>(int)`;

/** Four kernels of 60 launches. Only the first has panels, and its fix saves most in neither end of its launches. */
function profile(): Results {
    const launches = times(240, (at) => [at, instance(at % 4), 1000 + at]);
    const found = ["launch int64", "rank int64", "cause", "speedup double x", "speedup_low double x"];
    const findings = times(60, (at) => [4 * at, 1, "small-grid", 2, 1.5, 2.5, null, null, 0x1b38, "LDG R0, [R2]"]);
    const gains = ["all_fixes double x", "all_fixes_low double x", "all_fixes_high double x"];
    return new Results()
        .table("launches", ["launch int64", "kernel", "duration_ns double ns"], launches)
        .table(
            "kernels",
            ["kernel", "launches int64", "launch int64", ...gains],
            times(4, (at) => [instance(at), 60, 120 + at, ...(at === 0 ? [3, 2, 4] : [])]),
        )
        .table(
            "findings",
            [...found, "speedup_high double x", "line int64", "source", "address int64 address", "instruction"],
            [...findings, [122, 1, "divergence", 1.09, null, null, 7, "  if (x) y();"]],
        )
        .table("savings", ["cause", "launch int64"], [["small-grid", 40]])
        .table("panels", ["kernel", "value double"], [[instance(0), 5]])
        .table(
            "diagnostics",
            ["severity", "message"],
            [
                ["warning", "Some rows were skipped."],
                ["warning", "Cannot be trusted: a debug build."],
            ],
        )
        .view("table", "kernels", "Kernels", {
            order: 5,
            columns: ["kernel", "all_fixes"],
            ranges: { all_fixes: ["all_fixes_low", "all_fixes_high"] },
        })
        .view("table", "savings", "Savings", { limit: 5 })
        .view("findings", "findings", "Findings", { scope: "launch", order: 10 })
        .view("table", "panels", "Panel", { scope: "kernel", section: "Panels", missing: "Raise --top." });
}

async function givesRangesAndCode(page: Page): Promise<void> {
    assert.match(await page.locator("main").innerText(), /^\s*warning\s+Cannot be trusted: a debug build/);
    assert.equal(await page.locator(".all-fixes").textContent(), "All fixes together: 3.00×, likely 2.00× to 4.00×");
    assert.equal(await page.locator(".gain .range").textContent(), "likely 1.50× to 2.50×");
    assert.deepEqual(await page.locator(".cause > *").allTextContents(), ["small-grid", "0x1b38", "LDG R0, [R2]"]);
    const kernels = await cells(card(page, "kernels"));
    assert.equal(kernels[0]?.[1], "3.00× (2.00× to 4.00×)");
    kernels.forEach(([name = ""], at) => assert.ok(name.length <= 52 && name.includes(`Functor${at}`), name));
    await card(page, "kernels").locator("tbody tr").nth(2).click();
    assert.deepEqual(await page.locator(".cause > *").allTextContents(), ["divergence", "line 7", "if (x) y();"]);
    assert.equal(await page.locator(".gain.slight").count(), 1);
}

async function leadsSomewhere(page: Page): Promise<void> {
    await card(page, "savings").locator("tbody tr").click();
    assert.match(await page.locator(".facts").innerText(), /launch 40 · one of 60 launches$/);
    assert.deepEqual(await page.locator(".finding h4").allTextContents(), ["small-grid"]);
    assert.equal(await card(page, "panels").locator("h3 small").textContent(), "60 launches");
    await card(page, "kernels").locator("tbody tr").nth(1).click();
    assert.equal(await card(page, "panels").locator("p").textContent(), "Raise --top.");
    assert.match(await card(page, "findings").innerText(), /Nothing found/);
    assert.equal(await page.locator(".notice:visible").count(), 0);
}

async function saysWhatItLacks(page: Page): Promise<void> {
    assert.equal(await page.getByRole("status").textContent(), "This report has no launch 9999. It shows launch 1.");
    await card(page, "kernels").getByText("reduce(float*)").click();
    assert.equal(await page.locator(".notice:visible").count(), 0);
}

async function keepsItsPlace(page: Page): Promise<void> {
    await (await chartIn(card(page, "samples"))).press("+");
    const zoomed = await windowOf(card(page, "samples"));
    await card(page, "isa").getByRole("searchbox").fill("0x12A0");
    await page.keyboard.press("Enter");
    assert.equal((await cells(card(page, "isa"), "tr.picked"))[0]?.[0], "0x12a0");
    await page.getByRole("button", { name: "Switch between light and dark" }).click();
    assert.deepEqual(await windowOf(card(page, "samples")), zoomed);
    assert.equal(await card(page, "isa").locator(".count").textContent(), "1 match");
}

async function zoomsOnTheRooflinesPoint(page: Page): Promise<void> {
    const chart = await chartIn(card(page, "roofline"));
    for (let step = 0; step < 4; ++step) {
        await chart.press("+");
        assert.ok((await colouredPixels(chart)) > 50);
    }
}

async function choosesNothingFromAChartsFigures(page: Page): Promise<void> {
    await page.getByRole("button", { name: "Show the figures as a table" }).click();
    await card(page, "series").locator("tbody tr").last().click();
    assert.equal(new URL(page.url()).hash, "");
}

/** Figures of every size and unit, among them exact halves, and a pivot. */
function figures(): Results {
    const units = ["", "ns", "byte/s", "share", "%", "x", "cycle", "hz", "id", "address", "warp"];
    const values = [0, 1, 0.125, 0.375, 0.03125, 1.005e-5, 999.999, 12_344.5, -1234.5, 2 ** 52, 0.0999999];
    const rows = units.flatMap((unit) => values.map((value) => [unit || "none", String(value), value, unit]));
    const pivot = { columns: ["name"], unit: "unit", pivot: { column: "heading", value: "value" } };
    return new Results()
        .table("figures", ["name", "heading", "value double", "unit"], rows)
        .view("table", "figures", "Rescaled", { ...pivot, titles: { 1: "one" } })
        .view("table", "figures", "Fixed", { ...pivot, name: "fixed", decimals: 2 });
}

async function writesFiguresAsMarkdownDoes(): Promise<void> {
    const markdown = scratchFile(".md");
    const path = writePage("analyze", scratchFile(".json", JSON.stringify(figures())), "--all", "-o", markdown);
    const lines = readFileSync(markdown, "utf8").split("\n");
    const expected = lines.filter((line) => line.startsWith("| ")).map((line) => line.slice(2, -2).split(" | "));
    assert.equal(expected.length, 24);
    await visit(path, async (page) => assert.deepEqual(await cells(page.locator("main"), "tr"), expected));
}

export function testConsistency(): void {
    const [path, all] = [pageOf(profile(), { max_details: 6 }), pageOf(everyKind())];
    const series = new Results()
        .table(
            "launches",
            ["launch int64", "kernel"],
            [
                [0, "a"],
                [1, "b"],
            ],
        )
        .view("lines", "launches", "Series", { name: "series", x: "launch", values: ["launch"] });
    it("opens with doubts, and gives ranges, code and names that differ", () => visit(path, givesRangesAndCode));
    it("leads from a saving to its finding, and says why a view is missing", () => visit(path, leadsSomewhere));
    it("says what the URL names in vain", () => visit(all, saysWhatItLacks, { fragment: "launch=9999" }));
    it("finds an address, and keeps its place in another theme", () => visit(all, keepsItsPlace));
    it("zooms in on a roofline's point", () => visit(all, zoomsOnTheRooflinesPoint));
    it("chooses nothing from a chart's figures", () => visit(pageOf(series), choosesNothingFromAChartsFigures));
    it("writes figures and pivots as Markdown does", writesFiguresAsMarkdownDoes);
}
