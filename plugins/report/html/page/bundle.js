// node bundle.js OUT.cpp: bundles the page into two C++ strings, between which the reporter writes the data.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { build } from "esbuild";

const read = (path) => readFileSync(path, "utf8");

async function bundle(entry) {
    const options = { entryPoints: [entry], bundle: true, minify: true, write: false, legalComments: "none" };
    const { outputFiles } = await build({ ...options, target: ["chrome111", "firefox121", "safari16.4"] });
    return outputFiles[0].text;
}

const notices = ["echarts/NOTICE", "echarts/LICENSE", "echarts/licenses/LICENSE-d3", "zrender/LICENSE"]
    .map((file) => `${file}\n\n${read(`node_modules/${file}`)}`)
    .join("\n\n");
const script = await bundle("src/main.ts");
const fills = {
    hash: createHash("sha256").update(script).digest("base64"),
    notices: notices.replaceAll("--", "- -"),
    script,
    style: await bundle("src/style/main.css"),
};
const [before, after] = read("src/page.html")
    .split("{{data}}")
    .map((half) => half.replace(/\{\{(\w+)\}\}/g, (_, name) => fills[name]));
const constant = (name, text) => `extern const char* const ${name} = R"embedded(${text})embedded";\n`;
writeFileSync(
    process.argv[2],
    `namespace stallscope::html {\n${constant("page_before_data", before)}${constant("page_after_data", after)}}\n`,
);
