// What the two Deno scripts share.

const { readFileSync, stdout } = Deno;
const encoder = new TextEncoder();

// Learners' code can read Pyodide's settings, so it is told a made-up folder. The real one is the working directory.
export const folder = "/runtime/";
export const read = (name) => readFileSync(name.replace(folder, ""));

export function write(bytes) {
  while (bytes.length) bytes = bytes.subarray(stdout.writeSync(bytes));
}

export const writeLine = (value) => write(encoder.encode(`${JSON.stringify(value)}\n`));

/** Taken for Node, Pyodide would load Node's file system, sockets and child processes. */
export function poseAsBareEngine() {
  // Web storage and the cache write to disk without asking for permission.
  for (const name of ["process", "localStorage", "sessionStorage", "caches", "Worker"]) delete globalThis[name];
  Object.assign(globalThis, { read, load: read, readbuffer: (path) => read(path).buffer, window: {} });
  // A stack trace would show learners where the runtime is on the host.
  Error.stackTraceLimit = 0;
}
