import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(js.configs.recommended, {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
        eqeqeq: "error",
        "max-len": ["error", 120],
        "max-lines": ["error", 300],
        "max-lines-per-function": ["error", 60],
        // Names of kernels and lines of code are users' text: they must never be parsed as markup.
        "no-restricted-properties": [
            "error",
            { property: "innerHTML" },
            { property: "outerHTML" },
            { property: "insertAdjacentHTML" },
        ],
        "@typescript-eslint/no-floating-promises": [
            "error",
            { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: ["it", "describe"] }] },
        ],
        "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
        "@typescript-eslint/prefer-nullish-coalescing": ["error", { ignorePrimitives: true }],
        "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
});
