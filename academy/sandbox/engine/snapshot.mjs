// Makes the snapshot and the files that go with it. Writes a line of their sizes, by file name, and then their bytes.
import { folder, poseAsBareEngine, read, write, writeLine } from "./deno.mjs";
import { startInterpreter } from "./interpreter.mjs";
import { Runner } from "./runner.mjs";

poseAsBareEngine();
const addresses = [];
const pyodide = await startInterpreter({ folder, read, addresses, stderr: console.error });
pyodide.runPython("import sys; sys.path.append('/lib/sdk.zip'); import _guest.setup; _guest.setup.prepare()");
const snapshot = pyodide.makeMemorySnapshot();

function insistOnSuccess(event) {
  console.error(event.kind, event.text ?? "");
  if (event.fatal || (event.kind === "end" && event.text !== "finished")) Deno.exit(1);
}

const files = { "snapshot.bin": snapshot, "addresses.bin": new Uint8Array(new Uint32Array(addresses).buffer) };
const runner = new Runner(pyodide);
for (const bundle of Object.keys(runner.bundles)) {
  await runner.load(bundle, (name) => (name.endsWith(".bin") ? new Uint8Array() : read(name)));
  runner.rehearse(bundle, insistOnSuccess);
  pyodide.runPython(`import _guest.bundles; _guest.bundles.save_bytecode("${bundle}")`);
  files[`${bundle}.bin`] = pyodide.FS.readFile(`/lib/${bundle}.bin`);
}
writeLine(Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, bytes.length])));
Object.values(files).forEach(write);
Deno.exit(0);
