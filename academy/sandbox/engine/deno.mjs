// What the two Deno scripts share.

const { readFileSync, stdout } = Deno;
const encoder = new TextEncoder();

export const folder = `${import.meta.dirname}/`;
export const read = (name) => readFileSync(folder + name);

export function write(bytes) {
  while (bytes.length) bytes = bytes.subarray(stdout.writeSync(bytes));
}

export const writeLine = (value) => write(encoder.encode(`${JSON.stringify(value)}\n`));

/** Taken for Node, Pyodide would load Node's file system, sockets and child processes. */
export function poseAsBareEngine() {
  // Web storage and the cache write to disk without asking for permission.
  for (const name of ["process", "localStorage", "sessionStorage", "caches", "Worker"]) delete globalThis[name];
  Object.assign(globalThis, { read, load: read, readbuffer: (path) => readFileSync(path).buffer, window: {} });
}
