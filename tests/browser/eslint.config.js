// Run from the repository's root, so that it covers the page's modules as well as these tests.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
    languageOptions: { globals: globals.browser },
  },
  { files: ["tests/browser/**"], languageOptions: { globals: globals.node } },
];
