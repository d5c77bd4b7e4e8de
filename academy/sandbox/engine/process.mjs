// One sandbox: restore the snapshot, say "ready", run the job on standard input, and write its events as lines.
import { folder, poseAsBareEngine, read, writeLine } from "./deno.mjs";
import { heapOffset, startInterpreter } from "./interpreter.mjs";
import { Runner } from "./runner.mjs";

const { exit, permissions, stdin } = Deno;

/** Fill `bytes` as far as `source` allows, and return the part that was filled. */
function readInto(source, bytes) {
  let filled = 0;
  for (let count; filled < bytes.length && (count = source.readSync(bytes.subarray(filled))); ) filled += count;
  return bytes.subarray(0, filled);
}

function openSnapshot() {
  const file = Deno.openSync("snapshot.bin");
  const head = new Uint8Array(heapOffset(readInto(file, new Uint8Array(8))));
  file.seekSync(0, Deno.SeekMode.Start);
  readInto(file, head);
  function fill(reserve) {
    readInto(file, reserve(file.statSync().size - head.length));
    file.close();
  }
  return { head, fill };
}

function readRequest() {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(2 ** 16);
  let text = "";
  for (let bytes; (bytes = readInto(stdin, buffer)).length; ) text += decoder.decode(bytes, { stream: true });
  return text ? JSON.parse(text) : exit(0);
}

poseAsBareEngine();
const runner = new Runner(await startInterpreter({ folder, read, snapshot: openSnapshot() }));
// The engine compiles WebAssembly on first use, which no snapshot holds. Pay for that while nobody is waiting.
if (Deno.args.includes("warm-up")) runner.rehearse("warm_up");
writeLine({ kind: "ready" });

const { job, caps } = readRequest();
await runner.prepareFor(job, read);
permissions.revokeSync({ name: "read" });
runner.run(job, caps, writeLine);
exit(0);
