import assert from "node:assert/strict";
import { it } from "node:test";
import { everyKind } from "./constructed";
import { card, cells, chartIn, pageOf, tipAt, visit } from "./harness";

/** Each name, and how it is to be shown. */
const names = [
    ["</script><img src=x onerror=alert(1)>", "</script><img src=x onerror=alert(1)>"],
    ['=cmd() <!--<script> a"b\n\u001b[31m {{data}} $&', '=cmd() <!--<script> a"b\\n\\x1b[31m {{data}} $&'],
    ["__proto__", "__proto__"],
] as const;

export function testHostileText(): void {
    for (const [name, shown] of names) {
        it(`shows ${JSON.stringify(name)} as text`, () =>
            visit(pageOf(everyKind(name)), async (page) => {
                assert.equal((await cells(card(page, "kernels")))[0]?.[0], shown);
                assert.equal(await page.locator("h2.kernel").textContent(), shown);
                assert.equal(await page.locator(".evidence").first().textContent(), shown);
                assert.equal(await page.locator('[data-role="line"] .label').textContent(), shown);
                assert.ok((await card(page, "source").locator(".code").allTextContents()).includes(shown));
                assert.equal((await tipAt(await chartIn(card(page, "busy")), 0.5, 0.18))[0], shown);
                assert.ok((await tipAt(await chartIn(card(page, "states")), 0.5, 0.5)).includes(shown));
                for (const chart of await page.locator(".chart").all()) {
                    await chartIn(chart);
                }
                await page.getByRole("button", { name: "Diagnostics" }).click();
                assert.ok((await page.locator("dialog li").textContent())?.includes(shown));
                assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 2]);
            }));
    }
}
