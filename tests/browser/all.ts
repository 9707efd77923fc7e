// The browser tests, in one process so that Chromium starts once.
import { after, describe } from "node:test";
import { testCharts } from "./charts";
import { closeBrowser, browserPath } from "./harness";
import { testHostileText } from "./hostile";
import { testNavigation } from "./navigation";
import { testRealInputs } from "./real-inputs";
import { testSize } from "./size";
import { testViews } from "./views";

if (browserPath === undefined) {
    console.log("skipped: no chromium on PATH");
    process.exit(77);
}

describe("the HTML report", () => {
    after(closeBrowser);
    testNavigation();
    testViews();
    testCharts();
    testHostileText();
    testSize();
    testRealInputs();
});
