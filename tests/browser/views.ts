import assert from "node:assert/strict";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { everyKind } from "./constructed";
import { card, cells, pageOf, visit } from "./harness";
import { Results, times } from "./results";

async function pivotsSortsAndSearches(page: Page): Promise<void> {
    assert.deepEqual(await card(page, "metrics").locator("h3").allTextContents(), ["Panel: Cache", "Panel: Waves"]);
    const table = card(page, "metrics").first();
    assert.deepEqual(await cells(table, "thead tr"), [["metric", "Avg", "Max"]]);
    assert.deepEqual((await cells(table))[1], ["metric 1", "2.125", "3.125"]);
    await table.getByRole("button", { name: "Sort by Max" }).click();
    assert.deepEqual((await cells(table))[0], ["metric 14", "28.125", "29.125"]);
    await table.getByRole("searchbox").fill("METRIC 14");
    assert.deepEqual(await cells(table), [["metric 14", "28.125", "29.125"]]);
    await page.getByLabel("Input", { exact: true }).selectOption("b.prof");
    assert.deepEqual((await cells(table))[1], ["metric 1", "2,125.000", "3,125.000"]);
}

async function linksListings(page: Page): Promise<void> {
    const [source, isa] = [card(page, "source"), card(page, "isa")];
    assert.equal(await page.getByRole("link", { name: "other.cu:3" }).count(), 0, "no listing has that line");
    assert.equal(await page.locator(".cause code").textContent(), "out[150] = 2.0f * in[i]; // line 150");
    await page.getByRole("link", { name: "k.cu:150" }).click();
    assert.deepEqual((await cells(source, "tr.picked"))[0]?.slice(0, 2), ["150", "300"]);
    const { y = -1 } = (await source.locator("tr.picked").boundingBox()) ?? {};
    assert.ok(y > 0 && y < 768, "the line is in sight");
    const addresses = async (rows: string) => (await cells(isa, rows)).map(([address]) => address);
    assert.deepEqual(await addresses("tr.marked"), ["0x12a0", "0x12b0"]);
    await isa.getByRole("button", { name: "Go to 0x20" }).click();
    assert.deepEqual(await addresses("tr.picked"), ["0x20"]);
    assert.equal((await cells(source, "tr.picked"))[0]?.[0], "2");
    await page.reload();
    assert.equal((await cells(source, "tr.picked"))[0]?.[0], "2");
    await source.getByRole("button", { name: "Next hottest line" }).click();
    assert.equal((await cells(source, "tr.picked"))[0]?.[0], "40");
    await card(page, "waits").getByRole("link", { name: "0x12a0" }).click();
    assert.deepEqual(await addresses("tr.picked"), ["0x12a0"]);
    assert.equal((await cells(source, "tr.picked"))[0]?.[0], "150");
}

async function foldsTheTree(page: Page): Promise<void> {
    const tree = card(page, "tree");
    const nodes = tree.getByRole("treeitem");
    assert.equal(await nodes.count(), 6, "it opens along its heaviest path");
    await tree.getByText("Other").click();
    assert.equal(await nodes.count(), 26);
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await nodes.count(), 1);
    await tree.getByRole("button", { name: "Unfold every node" }).click();
    const looks = await Promise.all(
        ["80.00%", "60.00%", "450 cycles"].map((text) =>
            tree
                .getByText(text)
                .evaluate((at) => [getComputedStyle(at).fontStyle, getComputedStyle(at, "::before").content]),
        ),
    );
    assert.deepEqual(looks.map(String), ["normal,none", "italic,none", 'normal,"≈ "'], "measured, derived, assumed");
}

async function drawsTheFlow(page: Page): Promise<void> {
    const flow = card(page, "traffic").locator("svg");
    const left = async (text: string) => (await flow.locator(`text:text-is("${text}")`).boundingBox())?.x ?? NaN;
    const boxes = await Promise.all(["Kernel", "L1", "L2", "DRAM"].map(left));
    assert.ok(
        boxes.every((x, at) => x > (boxes[at - 1] ?? 0)),
        "boxes run from left to right",
    );
    const texts = await flow.locator("text").allTextContents();
    assert.ok(texts.includes("read 64 MB") && texts.includes("87.50%"));
}

function oddFigures(): Results {
    const figures = [
        [1234.5, "byte/s"],
        [0.000123456, "share"],
        [0.000123456, ""],
        ["inf", "ns"],
        [null, "ns"],
        [1234567, "id"],
        [2.5e9, "hz"],
        [-1500, "ns"],
        [12345.678, "cycle"],
    ];
    return new Results()
        .table("figures", ["value double", "unit"], figures)
        .view("table", "figures", "Figures", { columns: ["value"], unit: "unit" })
        .table("launches", ["launch int64", "kernel"], [[0, "k"]])
        .table("counters", ["launch int64", ...times(20, (at) => `c${at} double byte`)], [[0, null, 2000]])
        .table(
            "wide",
            ["launch int64", ...times(20, (at) => `c${at} double byte`)],
            [[0, ...times(19, (at) => 1000 * at)]],
        )
        .view("table", "wide", "Wide", { scope: "launch" });
}

async function formatsFigures(page: Page): Promise<void> {
    assert.deepEqual((await cells(card(page, "figures"))).flat(), [
        ...["1.23 kB/s", "0.01%", "0.000123", "inf", "-", "1234567", "2.50 GHz", "-1.50 µs", "12,346 cycles"],
    ]);
    const wide = await cells(card(page, "wide"));
    assert.deepEqual([wide.length, wide[2]], [19, ["c2", "2 kB"]], "one wide row is turned on its side");
    assert.deepEqual(await cells(card(page, "all-counters")), [["2 kB"]]);
}

export function testViews(): void {
    const path = pageOf(everyKind());
    it("pivots, splits, sorts and searches tables", () => visit(path, pivotsSortsAndSearches));
    it("leads from a finding to its line, its instructions and their loads", () => visit(path, linksListings));
    it("folds the tree, and tells the bases apart", () => visit(path, foldsTheTree));
    it("draws a flow", () => visit(path, drawsTheFlow));
    it("formats figures by their unit", () => visit(pageOf(oddFigures()), formatsFigures));
}
