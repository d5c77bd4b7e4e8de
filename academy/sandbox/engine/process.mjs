// One sandbox: restore the snapshot, say "ready", run the job on standard input, and write its events as lines.
// Given "template", the process runs no job, and each of its copies goes on from "ready".
import { folder, poseAsBareEngine, read, writeLine } from "./deno.mjs";
import { Template } from "./fork.mjs";
import { heapOffset, startInterpreter } from "./interpreter.mjs";
import { Runner } from "./runner.mjs";

const { exit, permissions, stdin } = Deno;
const NEWLINE = 10;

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

/** Say "ready", and wait for one line of JSON. */
function nextRequest() {
  writeLine({ kind: "ready" });
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(2 ** 16);
  let text = "";
  for (let count; (count = stdin.readSync(buffer)); ) {
    text += decoder.decode(buffer.subarray(0, count), { stream: true });
    if (buffer[count - 1] === NEWLINE) return JSON.parse(text);
  }
  return exit(0);
}

/** Returns only in a copy that is sent a job. A copy that is sent bundles loads them, and is a template in its turn. */
async function requestToCopy(template, runner) {
  runner.rehearse("template");
  for (;;) {
    runner.rehearse("before_forking");
    writeLine({ kind: "ready" });
    template.serveCopies();
    let request = nextRequest();
    if (request.warmUp) {
      runner.rehearse("warm_up");
      request = nextRequest();
    }
    if (request.job) {
      template.becomeSandbox(request.cpuSeconds);
      return request;
    }
    for (const bundle of request.bundles) await runner.load(bundle, read);
    for (const bundle of request.bundles) runner.rehearse(bundle);
  }
}

const template = Deno.args.includes("template") && new Template();
poseAsBareEngine();
const runner = new Runner(await startInterpreter({ folder, read, snapshot: openSnapshot() }));
// The engine compiles WebAssembly on first use, which no snapshot holds. Pay for that while nobody is waiting.
if (Deno.args.includes("warm-up")) runner.rehearse("warm_up");

try {
  const { job, caps } = template ? await requestToCopy(template, runner) : nextRequest();
  await runner.prepareFor(job, read);
  permissions.revokeSync({ name: "read" });
  runner.run(job, caps, writeLine);
} catch (error) {
  console.error(error);
} finally {
  // A copy must never go back to Deno's event loop, which would wait for ever for threads that were not copied.
  exit(0);
}
