import js from "@eslint/js";

// tsc knows which names there are.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
