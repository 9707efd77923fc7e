// The page with the keyboard alone.
import assert from "node:assert/strict";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { everyKind } from "./constructed";
import { card, cells, pageOf, visit } from "./harness";
import { Results, times } from "./results";

async function press(page: Page, ...keys: string[]): Promise<void> {
    for (const key of keys) {
        await page.keyboard.press(key);
    }
}

/** The view whose card has the focus, or else the tag and class of what has it. */
function focused(page: Page): Promise<string> {
    return page.evaluate(() => {
        const at = document.activeElement;
        return at?.closest<HTMLElement>("[data-view]")?.dataset.view ?? `${at?.localName}.${at?.className}`;
    });
}

const pickedLine = async (page: Page, view: string) => (await cells(card(page, view), "tr.picked"))[0]?.[0];

/** A long table whose every row leads to a line, a tree with a line, and 30 cards of one split. */
function withLinks(): Results {
    return new Results()
        .table(
            "hot",
            ["file", "line int64", "text", "heat int64"],
            times(300, (at) => ["k.cu", at + 1, `line ${at + 1}`, 300 - at]),
        )
        .table(
            "tree",
            ["node", "parent", "label", "role"],
            [
                ["a", null, "Waits"],
                ["b", "a", "k.cu:250", "line"],
            ],
        )
        .view("table", "hot", "Hot lines", { columns: ["line", "heat"] })
        .view("tree", "tree", "Tree")
        .view("listing", "hot", "Source", { name: "source", text: "text", heat: "heat", file: "file", line: "line" })
        .view("table", "hot", "Part", { name: "parts", split: "line", where: { line: times(30, (at) => at + 1) } });
}

async function tabsPastALongTable(page: Page): Promise<void> {
    await card(page, "hot").locator(".grid").focus();
    const seen = [];
    for (let step = 0; step < 4; ++step) {
        await press(page, "Tab");
        seen.push(await focused(page));
    }
    assert.deepEqual(seen, ["hot", "hot", "tree", "tree"], "two headings, then the next card");
}

async function followsLinksWithEnter(page: Page): Promise<void> {
    await card(page, "hot").locator(".grid").focus();
    await press(page, "End", "ArrowUp", "Enter");
    assert.deepEqual([await pickedLine(page, "source"), await focused(page)], ["299", "source"]);
    await card(page, "tree").getByRole("tree").focus();
    await press(page, "ArrowDown", "Enter");
    assert.deepEqual([await pickedLine(page, "source"), await focused(page)], ["250", "source"]);
}

async function choosesAmongARowsLinks(page: Page): Promise<void> {
    await card(page, "waits").locator(".grid").focus();
    await press(page, "ArrowDown", "ArrowRight", "Enter");
    assert.equal(await pickedLine(page, "isa"), "0x20");
    await card(page, "isa").getByRole("button", { name: "Go to 0x12a0" }).press("Enter");
    assert.deepEqual([await pickedLine(page, "isa"), await focused(page)], ["0x12a0", "isa"]);
}

async function fillsTheEndOfAListing(page: Page): Promise<void> {
    const grid = card(page, "source").locator(".grid");
    await grid.press("End");
    const blank = await grid.evaluate((at) => {
        const first = at.querySelector("tbody tr:not(.gap)")?.getBoundingClientRect().top ?? Infinity;
        return first - (at.querySelector("th")?.getBoundingClientRect().bottom ?? 0);
    });
    assert.ok(blank <= 0, `${blank} px are blank`);
    assert.equal(await pickedLine(page, "source"), "300");
}

async function movesTheFocusWithThePage(page: Page): Promise<void> {
    await page.locator("nav").getByRole("link", { name: "Load of each core" }).press("Enter");
    assert.equal(await focused(page), "cores");
    await press(page, "+");
    assert.ok(await card(page, "cores").locator(".chart").getAttribute("data-window"));
    const top = await page.evaluate(() => scrollY);
    assert.ok(top > 1000);
    await page.locator("nav a").first().focus();
    await press(page, "Shift+Tab", "Shift+Tab");
    assert.deepEqual(await page.evaluate(() => [document.activeElement?.closest(".top") !== null, scrollY]), [
        true,
        top,
    ]);
    await card(page, "all-launches").locator(".grid").focus();
    await press(page, "End", "Enter");
    assert.equal(await focused(page), "div.banner");
}

async function goesOnFromMoreCards(page: Page): Promise<void> {
    await page.getByRole("button", { name: "Show more of Part" }).press("Enter");
    const title = await page.evaluate(() => document.activeElement?.closest(".card")?.querySelector("h3")?.textContent);
    assert.equal(title, "Part: line 25");
}

export function testKeyboard(): void {
    const [links, all] = [pageOf(withLinks()), pageOf(everyKind())];
    it("tabs past a long table with links", () => visit(links, tabsPastALongTable));
    it("follows a row's or a node's line with Enter", () => visit(links, followsLinksWithEnter));
    it("chooses among a row's links with the arrows", () => visit(all, choosesAmongARowsLinks));
    it("leaves no blank rows at the end of a listing", () => visit(links, fillsTheEndOfAListing));
    it("moves the focus with the page, and the page only then", () => visit(all, movesTheFocusWithThePage));
    it("goes on from the first of more cards", () => visit(links, goesOnFromMoreCards));
}
