// Writes static/vendor/editor.js, and beside it the licence of every package that ended up inside.
import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/editor.js"],
  outfile: "../static/vendor/editor.js",
  bundle: true,
  format: "esm",
  minify: true,
  target: "es2022",
  metafile: true,
  banner: { js: "/* CodeMirror 6, built from frontend/. Licences: editor.LICENSE.txt */" },
});

const packages = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
const licences = [...new Set(packages)].sort().map(async (folder) => {
  const { name, version } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  return `${name} ${version}\n\n${(await readFile(`${folder}/LICENSE`, "utf8")).trim()}\n`;
});
await writeFile("../static/vendor/editor.LICENSE.txt", (await Promise.all(licences)).join(`\n${"-".repeat(80)}\n\n`));
