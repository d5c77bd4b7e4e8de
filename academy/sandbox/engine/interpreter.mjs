// Starts Pyodide, from nothing or from the snapshot. The same code runs under Deno and in a browser.
import createEmscriptenModule from "./pyodide.asm.mjs";

const PYDANTIC_CORE = "/lib/pydantic_core.so";
const MAX_HEAP_BYTES = 320 * 2 ** 20;

/** Where the interpreter's memory begins in the snapshot, given at least the snapshot's first eight bytes. */
export const heapOffset = (bytes) => new DataView(bytes.buffer, bytes.byteOffset).getUint32(4, true);

/** Past the cap Python raises MemoryError, which names the learner's line and spares the browser's tab. */
function capMemory() {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 2 ** 16 > MAX_HEAP_BYTES) throw new RangeError("Out of memory");
    return grow.call(this, pages);
  };
}

/**
 * `read(name)` gives a file of the runtime. `snapshot` is `{head, fill}`, where `fill(reserve)` writes the heap into
 * the array that `reserve(size)` returns, so that it is never copied twice.
 *
 * Linking looks up the same functions in the same order every time. Without a snapshot, the answers are pushed onto
 * `addresses`, to be saved beside it.
 */
export async function startInterpreter({ folder, read, snapshot, addresses, stderr = () => {} }) {
  // Pyodide decides what it is running on as it is imported, so the caller must have set that up by now.
  const { loadPyodide } = await import("./pyodide.mjs");
  const [core, sdk] = await Promise.all([read("pydantic_core.wasm"), read("sdk.zip")]);
  const known = snapshot ? [...new Uint32Array(new Uint8Array(await read("addresses.bin")).buffer)].reverse() : [];
  capMemory();

  function findFunction(search) {
    const address = known.length ? known.pop() : search();
    addresses?.push(address);
    return address;
  }

  // Linked before anything is allocated, the library has the addresses that the snapshot remembers.
  function linkCore(module) {
    module.preloadedWasm[PYDANTIC_CORE] = module.loadWebAssemblyModule(core, {}, PYDANTIC_CORE);
    module.FS.writeFile(PYDANTIC_CORE, "");
  }

  async function createPyodideModule(settings) {
    settings.preRun.push(linkCore);
    const module = await createEmscriptenModule(Object.assign(settings, { findFunction }));
    addresses = undefined;
    module.FS.writeFile("/lib/sdk.zip", sdk, { canOwn: true });
    snapshot?.fill((size) => {
      module.growMemory(size);
      return module.HEAPU8;
    });
    return module;
  }

  return loadPyodide({
    indexURL: folder,
    createPyodideModule,
    jsglobals: Object.create(null),
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    stdin: () => null,
    stdout: () => {},
    stderr,
    _sysExecutable: "/bin/python",
    _makeSnapshot: !snapshot,
    _loadSnapshot: snapshot?.head,
  });
}
