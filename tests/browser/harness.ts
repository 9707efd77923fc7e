// Writes reports with the built program, and opens them from disk in one headless browser: the one that
// STALLSCOPE_BROWSER names, `chromium` or `firefox-esr`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import playwright, {
    type BrowserType,
    type Browser,
    type BrowserContextOptions,
    type Download,
    type Locator,
    type Page,
} from "playwright-core";
import type { Results } from "./results";

export const browserName = process.env.STALLSCOPE_BROWSER ?? "chromium";

export const browserPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, browserName))
    .find((path) => existsSync(path));

const scratch = mkdtempSync(join(tmpdir(), "stallscope-page-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
let filesMade = 0;
let browser: Promise<Browser> | undefined;

export function scratchFile(suffix: string, content?: string): string {
    const path = join(scratch, `${++filesMade}${suffix}`);
    if (content !== undefined) {
        writeFileSync(path, content);
    }
    return path;
}

/** Runs stallscope with those arguments, and returns the path of its page. */
export function writePage(...command: string[]): string {
    const path = scratchFile(".html");
    execFileSync(process.env.STALLSCOPE ?? "stallscope", [...command, "--quiet", "-o", path], { stdio: "pipe" });
    return path;
}

/** `options` are the reporter's. */
export function pageOf(results: Results, options: Record<string, number> = {}): string {
    const [saved, path] = [scratchFile(".json", JSON.stringify(results)), scratchFile(".html")];
    const pipeline = { read: [{ use: "saved", path: saved }], report: [{ use: "html", path, ...options }] };
    const command = ["run", scratchFile(".yaml", JSON.stringify(pipeline)), "--quiet"];
    execFileSync(process.env.STALLSCOPE ?? "stallscope", command, { stdio: "pipe" });
    return path;
}

function launch(): Promise<Browser> {
    if (browserName === "chromium") {
        const args = ["--disable-gpu", "--disable-background-networking"];
        return playwright.chromium.launch({ executablePath: browserPath, args });
    }
    // Playwright's `firefox` needs a patched build. This one speaks WebDriver BiDi to any.
    const { _bidiFirefox: firefox } = playwright as unknown as Record<"_bidiFirefox", BrowserType>;
    const firefoxUserPrefs = {
        "browser.download.folderList": 2,
        "browser.download.dir": scratch,
        "network.dns.disabled": true,
        "network.captive-portal-service.enabled": false,
        "toolkit.telemetry.enabled": false,
        "datareporting.policy.dataSubmissionEnabled": false,
    };
    return firefox.launch({ executablePath: browserPath, firefoxUserPrefs });
}

/** Opens a page, lets `use` work it, and fails on any console message, script error, dialog or request. */
export async function visit<Result>(
    path: string,
    use: (page: Page) => Promise<Result>,
    { fragment = "", ...options }: BrowserContextOptions & { fragment?: string } = {},
): Promise<Result> {
    browser ??= launch();
    const page = await (await browser).newPage({ viewport: { width: 1366, height: 768 }, ...options });
    const address = pathToFileURL(path).href;
    const faults: string[] = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
    page.on("request", (request) => request.url() === address || faults.push(`a request for ${request.url()}`));
    try {
        await page.goto(`${address}#${fragment}`);
        return await use(page);
    } finally {
        await page.context().close();
        assert.deepEqual(faults, []);
    }
}

/** Where a download is once it is whole. Firefox keeps it in the folder that it was told of. */
export async function savedAt(download: Download): Promise<string> {
    const path = await download.path();
    return browserName === "chromium" ? path : join(scratch, download.suggestedFilename());
}

export async function closeBrowser(): Promise<void> {
    await (await browser)?.close();
}

export function card(page: Page, view: string): Locator {
    return page.locator(`[data-view="${view}"]`);
}

/** The text of each cell of each row that exists. */
export function cells(within: Locator, rows = "tbody tr:not(.gap)"): Promise<string[][]> {
    return within
        .locator(rows)
        .evaluateAll((found) => found.map((row) => [...row.children].map((at) => at.textContent)));
}

/** Scrolls to a chart, which starts it. */
export async function chartIn(within: Locator): Promise<Locator> {
    const chart = within.locator("xpath=descendant-or-self::div[@class='chart']");
    await chart.evaluate((holder) => holder.scrollIntoView({ block: "center" }));
    await chart.locator("canvas").first().waitFor();
    return chart;
}

/** The x values that a zoomed chart shows. */
export async function windowOf(within: Locator): Promise<number[] | undefined> {
    const window = await (await chartIn(within)).getAttribute("data-window");
    return window?.split(" ").map((x) => Math.round(Number(x)));
}

/** How many of a chart's pixels have a colour, as its data has and its axes have not. */
export function colouredPixels(chart: Locator): Promise<number> {
    return chart.evaluate(async (holder) => {
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        let count = 0;
        for (const canvas of holder.querySelectorAll("canvas")) {
            const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
            copy?.drawImage(canvas, 0, 0);
            const pixels = copy?.getImageData(0, 30, canvas.width, canvas.height).data ?? []; // below the legend
            for (let at = 0; at < pixels.length; at += 4) {
                const [red = 0, green = 0, blue = 0, alpha = 0] = pixels.slice(at, at + 4);
                count += Number(alpha > 100 && Math.max(red, green, blue) - Math.min(red, green, blue) > 60);
            }
        }
        return count;
    });
}

/** What the chart says at a place in its plot area, given as shares of that area's width and of the whole height. */
export async function tipAt(chart: Locator, across: number, down: number): Promise<string[]> {
    const { width = 0, height = 0 } = (await chart.boundingBox()) ?? {};
    await chart.hover({ position: { x: 124 + across * (width - 124 - 28), y: down * height } });
    const tip = chart.page().locator(".tip:visible");
    await tip.waitFor();
    return tip.locator("> *").allTextContents();
}
