// The browser tests, in one process so that the browser starts once.
import { after, describe } from "node:test";
import { testCharts } from "./charts";
import { testConsistency } from "./consistency";
import { browserName, browserPath, closeBrowser } from "./harness";
import { testHostileText } from "./hostile";
import { testKeyboard } from "./keyboard";
import { testNavigation } from "./navigation";
import { testRealInputs } from "./real-inputs";
import { testSize } from "./size";
import { testTimelines } from "./timelines";
import { testViews } from "./views";

if (browserPath === undefined) {
    console.log(`SKIPPED: no ${browserName} on PATH`);
    process.exit(77);
}

describe("the HTML report", () => {
    after(closeBrowser);
    testNavigation();
    testKeyboard();
    testConsistency();
    testViews();
    testTimelines();
    testCharts();
    testHostileText();
    testSize();
    testRealInputs();
});
