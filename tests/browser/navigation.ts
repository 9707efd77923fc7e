import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { everyKind } from "./constructed";
import { browserName, card, cells, chartIn, pageOf, scratchFile, visit, writePage } from "./harness";
import { Results } from "./results";

const causes = (page: Page) => page.locator(".finding h4").allTextContents();

async function opensOnTheAnswer(page: Page): Promise<void> {
    assert.deepEqual((await cells(card(page, "kernels")))[0], ["transpose(float*, int)", "13.32 ms"]);
    assert.deepEqual(await causes(page), ["uncoalesced-access", "divergence"]);
    assert.deepEqual(await page.locator(".gain").allTextContents(), ["4.00×75% less time", "gain not estimated"]);
    const { y = Infinity } = (await page.locator(".advice").first().boundingBox()) ?? {};
    assert.ok(y < 700, "the first advice is on the first screen");
}

async function keepsTheSelectionInTheUrl(page: Page): Promise<void> {
    await card(page, "kernels").getByText("reduce(float*)").click();
    assert.equal(new URL(page.url()).hash, "#launch=2");
    assert.deepEqual(await causes(page), ["barrier-wait"]);
    assert.equal(await card(page, "tree").count(), 0, "a view with no rows for the launch is left out");
    assert.equal((await cells(card(page, "metrics").first()))[0]?.[1], "125.000", "the launch's input is shown");
    await page.reload();
    assert.deepEqual(await causes(page), ["barrier-wait"]);
    await page.goBack();
    assert.equal(await page.locator("h2.kernel").textContent(), "transpose(float*, int)");
    await page.getByLabel("Kernel", { exact: true }).selectOption("scale(float*)");
    await page.getByLabel("Launch", { exact: true }).and(page.locator("select")).selectOption("3");
    assert.match(await page.locator(".facts").innerText(), /^1\.70 µs.*Acme 2/);
}

async function worksByKeyboard(page: Page): Promise<void> {
    await card(page, "kernels").locator(".grid").focus();
    for (const key of ["ArrowDown", "Enter"]) {
        await page.keyboard.press(key);
    }
    assert.deepEqual(await causes(page), ["barrier-wait"]);
    await page.getByRole("button", { name: "Diagnostics: 1 warning" }).press("Enter");
    assert.match(await page.locator("dialog li").innerText(), /No counters for transpose[^]*a\.prof:3/);
    await page.keyboard.press("Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
}

async function fitsAPhoneInBothThemes(page: Page): Promise<void> {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await background(), "rgb(15, 19, 25)");
    await page.getByRole("button", { name: "Switch between light and dark" }).click();
    assert.equal(await background(), "rgb(244, 245, 248)");
    for (const chart of await page.locator(".chart").all()) {
        await chartIn(chart);
    }
    const excess = await page.evaluate(
        () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
    );
    assert.equal(excess, 0, "nothing scrolls sideways");
}

export function testNavigation(): void {
    const path = pageOf(everyKind());
    it("opens on the busiest kernel's findings", () => visit(path, opensOnTheAnswer));
    it("ignores a fragment that names nothing", () => visit(path, opensOnTheAnswer, { fragment: "launch=9&view=%&x" }));
    it("keeps the selection in the URL", () => visit(path, keepsTheSelectionInTheUrl));
    it("works by keyboard", () => visit(path, worksByKeyboard));
    // Firefox cannot be told which scheme the system prefers.
    const dark = browserName === "chromium" ? { colorScheme: "dark" as const } : { fragment: "theme=dark" };
    it("fits a phone, in both themes", () =>
        visit(path, fitsAPhoneInBothThemes, { viewport: { width: 375, height: 667 }, ...dark }));

    it("shows a run with no launches, and a kind that it does not know as a table", async () => {
        const results = new Results()
            .table("changes", ["kernel", "ratio double x"], [["k", 0.5]])
            .view("hologram", "changes", "Changes", { x: "kernel", y: "ratio" });
        await visit(pageOf(results), async (page) => {
            assert.deepEqual(await cells(card(page, "changes")), [["k", "0.50×"]]);
            assert.equal(await page.locator("select:visible, h2.kernel").count(), 0);
        });
    });

    it("writes the same bytes whatever --jobs is, with the chart library's licence", () => {
        const saved = scratchFile(".json", JSON.stringify(everyKind()));
        const [one, four] = ["1", "4"].map((jobs) => readFileSync(writePage("analyze", saved, "--jobs", jobs), "utf8"));
        assert.ok(one === four);
        assert.ok(one?.includes("The Apache Software Foundation"));
    });
}
