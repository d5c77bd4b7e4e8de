// A module worker that runs jobs on the same snapshot as the server's sandboxes.
//
// While it loads, it posts:
//   {type: "progress", loaded, total}   bytes, after decompression
//   {type: "ready"}                     or {type: "failed", message}, after which it is of no use
//
// Post it a job, as `Job.as_json()` gives it or as JSON text. Jobs run in the order posted, and each posts:
//   {type: "event", event}              many times; `parse_transcripts` takes the list of these events
//   {type: "done", reusable}            replace the worker unless it is `reusable`
// or {type: "failed", message}, if the job could not begin. That is never the learner's fault.
//
// It cannot be interrupted. To stop a job, terminate the worker and add {kind: "end", text: "time"} to the events.
// Each plan begins with the event {kind: "begin"}, which is the moment to start timing it.
import { heapOffset, startInterpreter } from "./interpreter.mjs";
import { Runner } from "./runner.mjs";

const folder = new URL(".", import.meta.url).href;
const post = postMessage.bind(globalThis);
const fetchFromNetwork = fetch.bind(globalThis);

async function request(name) {
  const response = await fetchFromNetwork(folder + name);
  if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}).`);
  return response;
}

async function read(name, onChunk = () => {}) {
  const reader = (await request(name)).body.getReader();
  const chunks = [];
  for (let part; !(part = await reader.read()).done; ) {
    chunks.push(part.value);
    onChunk(part.value.length);
  }
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  chunks.reduce((offset, chunk) => (bytes.set(chunk, offset), offset + chunk.length), 0);
  return bytes;
}

async function readAll(sizes) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let loaded = 0;
  let reported = 0;
  function onChunk(size) {
    loaded = Math.min(total, loaded + size);
    if (loaded < total && loaded - reported < total / 100) return;
    reported = loaded;
    post({ type: "progress", loaded, total });
  }
  return new Map(await Promise.all(Object.keys(sizes).map(async (name) => [name, await read(name, onChunk)])));
}

async function start() {
  const { caps, sizes } = await (await request("settings.json")).json();
  const files = await readAll(sizes);
  // Pyodide fetches two of these itself, and would wait for ever if that failed.
  globalThis.fetch = async (url) => {
    const name = String(url).slice(folder.length);
    return new Response(files.get(name), { headers: { "Content-Type": "application/wasm" } });
  };
  const offset = heapOffset(files.get("snapshot.bin"));
  const snapshot = {
    head: files.get("snapshot.bin").slice(0, offset),
    fill(reserve) {
      const heap = files.get("snapshot.bin").subarray(offset);
      reserve(heap.length).set(heap);
    },
  };
  const runner = new Runner(await startInterpreter({ folder, read: (name) => files.get(name), snapshot }));
  files.clear();
  runner.rehearse("warm_up");
  post({ type: "ready" });
  return { runner, caps };
}

async function runJob(job) {
  const { runner, caps } = await started;
  await runner.prepareFor(job, read);
  post({ type: "done", reusable: runner.run(job, caps, (event) => post({ type: "event", event })) });
}

const fail = (error) => post({ type: "failed", message: String(error?.message ?? error) });
const started = start();
let queue = started.catch(fail);

onmessage = ({ data }) => {
  queue = queue.then(() => runJob(typeof data === "string" ? JSON.parse(data) : data)).catch(fail);
};
