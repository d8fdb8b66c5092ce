import commonjs from "@rollup/plugin-commonjs";
import json from "@rollup/plugin-json";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import replace from "@rollup/plugin-replace";

export default {
  input: "src/main.js",
  output: { dir: "dist", format: "es" },
  plugins: [
    replace({ preventAssignment: true, "process.env.NODE_ENV": '"production"' }),
    nodeResolve({ browser: true, preferBuiltins: false }),
    commonjs(),
    json(),
  ],
};
