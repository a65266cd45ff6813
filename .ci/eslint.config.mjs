import js from "@eslint/js";

// Undefined names are the type checker's to find.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
