// Reports of the examples and the corpus, checked against the JSON of the same run.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { card, chartIn, scratchFile, visit, writePage } from "./harness";
import type { Results, Row, ViewSpec } from "./results";

/** A command, and its inputs under examples/ or the corpus. */
const runs = [
    ["analyze", "examples/unit-dump"],
    ["analyze", "examples/amd/before"],
    ["diff", "examples/amd/before", "examples/amd/after"],
    ["analyze", "examples/gpgpusim/gtx480-gto", "examples/gpgpusim/gtx480-lrr"],
    ["analyze", "examples/nvidia/transpose.before.csv"],
    ["analyze", "corpus/sqtt/rocprofv3/gfx950_fused_rope_cache"],
    ["analyze", "corpus/traces/kineto/dlrm_8_ranks"],
    ["amd", "corpus/amd/workloads/mi325x_gemm_fp8"],
    ["analyze", "corpus/amd/workloads/mi325x_torch_gemm"],
    ["analyze", "corpus/nvidia/pairs/reduce-banks-a100.before.csv.gz", "corpus/nvidia/public/details_rtx5090.csv"],
];

const scales: Record<string, number> = { "%": 0.01, µs: 1e3, ms: 1e6, s: 1e9 };
const prefixes: Record<string, number> = { k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15 };

/** Reads a figure back from the page, and says whether it is `value` to the digits shown. */
function agrees(shown: string, value: number): boolean {
    const [, digits = "", unit = ""] = /^(0x[\da-f]+|-?[\d,.]+(?:e[-+]\d+)?) ?(.*)$/.exec(shown) ?? [];
    const scale = scales[unit] ?? (/^.(B|Hz|op\/s)/.test(unit) ? prefixes[unit.charAt(0)] : undefined) ?? 1;
    const step = digits.includes("e+") ? Math.abs(value) / 100 : 10 ** -(digits.split(".")[1]?.length ?? 0);
    const isNear = (by: number) => Math.abs(Number(digits.replaceAll(",", "")) - value / by) <= 0.501 * step;
    return isNear(scale) || isNear(1);
}

function rowsInScope(results: Results, view: ViewSpec, focus: Row): Row[] {
    const scope = typeof view.scope === "string" ? view.scope : "run";
    const conditions = Object.entries((view.where ?? {}) as Record<string, unknown>);
    return (results.tables[view.table] ?? []).filter(
        (row) =>
            (!(scope in row && scope in focus) || row[scope] === focus[scope]) &&
            conditions.every(([name, allowed]) => [allowed].flat().includes(row[name] ?? null)),
    );
}

/** Each figure's title holds its full value. Returns how many were checked. */
async function checkFigures(page: Page, view: ViewSpec, rows: Row[]): Promise<number> {
    const values = new Set(rows.flatMap((row) => Object.values(row)));
    const figures = await card(page, view.name)
        .locator(".number span[title]:not(.absent, .place), .node > span[title], .gain > span[title]")
        .evaluateAll((found) =>
            found.map((at) => [at.textContent, parseFloat(at.getAttribute("title") ?? "")] as const),
        );
    for (const [shown, value] of figures.filter(([, value]) => Number.isFinite(value))) {
        assert.ok(values.has(value) && agrees(shown, value), `${view.name} shows ${shown} for ${value}`);
    }
    return figures.length;
}

async function checkFocus(page: Page, results: Results, launch: Row): Promise<number> {
    let checked = 0;
    for (const view of results.views) {
        const rows = rowsInScope(results, view, launch);
        const drawn = card(page, view.name).and(page.locator(":not(.missing)"));
        assert.equal((await drawn.count()) > 0, rows.length > 0, `whether ${view.name} is shown`);
        if (view.kind === "findings") {
            const causes = await card(page, view.name).locator("h4").allTextContents();
            assert.deepEqual(causes, rows.map((row) => row.cause).slice(0, 8));
        }
        checked += await checkFigures(page, view, rows);
    }
    return checked;
}

async function fitsANarrowWindow(page: Page): Promise<void> {
    await page.setViewportSize({ width: 420, height: 768 });
    const { excess, tallest } = await page.evaluate(() => ({
        excess: document.documentElement.scrollWidth - document.documentElement.clientWidth,
        tallest: Math.max(0, ...[...document.querySelectorAll(".grid")].map((grid) => grid.clientHeight)),
    }));
    assert.ok(excess === 0 && tallest < 2000, `${excess} px too wide, with a table of ${tallest} px`);
}

async function checkReport(page: Page, results: Results): Promise<void> {
    const { kernels = [], launches = [] } = results.tables;
    const launchOf = (kernel?: Row) => launches.find((row) => row.launch === kernel?.launch) ?? {};
    let checked = await checkFocus(page, results, launchOf(kernels[0]));
    for (const chart of (await page.locator(".chart").all()).slice(0, 12)) {
        await (await chartIn(chart)).hover();
        ++checked;
    }
    if (kernels.length > 1) {
        assert.deepEqual(
            (
                await card(page, "kernels")
                    .locator("td:first-child > span")
                    .evaluateAll((names) => names.map((name) => name.getAttribute("title")))
            ).slice(0, 2),
            kernels.slice(0, 2).map(({ kernel }) => kernel),
        );
        await card(page, "kernels").locator("tbody tr").nth(1).click();
        checked += await checkFocus(page, results, launchOf(kernels[1]));
    }
    assert.ok(checked > 0);
    await fitsANarrowWindow(page);
}

function locate(input: string): string {
    const { STALLSCOPE_CORPUS: corpus = "", STALLSCOPE_SOURCE: source = "" } = process.env;
    return input.startsWith("corpus/") ? join(corpus, input.slice("corpus/".length)) : join(source, input);
}

export function testRealInputs(): void {
    for (const [command = "", ...inputs] of runs) {
        const lacksCorpus = inputs.some((input) => input.startsWith("corpus/")) && !existsSync(locate("corpus/"));
        it(`agrees with the JSON of ${command} ${inputs.join(" ")}`, { skip: lacksCorpus && "no corpus" }, async () => {
            const json = scratchFile(".json");
            const path = writePage(command, ...inputs.map(locate), "-o", json);
            await visit(path, (page) => checkReport(page, JSON.parse(readFileSync(json, "utf8")) as Results));
        });
    }
}
