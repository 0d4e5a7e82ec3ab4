import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["target/", "runs/", "python/", "**/.venv/"] },
  js.configs.recommended,
  {
    files: ["crates/lab/src/web/page/**"],
    ignores: ["**/*.{ts,css,html,svg}"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Names must stay text." })),
      ],
    },
  },
  {
    files: ["tests/browser/*.js", "benches/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
