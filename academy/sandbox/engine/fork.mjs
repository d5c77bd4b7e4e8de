// Makes this process a template: one that is copied for each job, on Linux with glibc. `forking.py` is the other end.
import { writeLine } from "./deno.mjs";

const AT_SYSINFO_EHDR = 33;
const MADV_DOFORK = 11;
const RLIMIT_CPU = 0;
const WNOHANG = 1;
const PAGE_BYTES = 4096n;
const ALL_MEMORY = 2n ** 52n;
const MOST_DESCRIPTORS = 64;

const { exit } = Deno;
const takes = (...parameters) => ({ parameters, result: "i32" });

/** What `recvmsg` needs to receive one byte and one descriptor: a `msghdr`, an `iovec`, the byte and a `cmsghdr`. */
function emptyMessage() {
  const message = new BigUint64Array(13);
  const start = Deno.UnsafePointer.value(Deno.UnsafePointer.of(message));
  message.set([0n, 0n, start + 56n, 1n, start + 80n, 24n, 0n, start + 72n, 1n]);
  return { message, descriptor: new Int32Array(message.buffer, 96, 1) };
}

export class Template {
  #library = Deno.dlopen("libc.so.6", {
    close: takes("i32"),
    dup2: takes("i32", "i32"),
    fork: takes(),
    getauxval: { parameters: ["usize"], result: "usize" },
    madvise: takes("usize", "usize", "i32"),
    recvmsg: takes("i32", "buffer", "i32"),
    setrlimit: takes("i32", "buffer"),
    waitpid: takes("i32", "pointer", "i32"),
  });
  #c = this.#library.symbols;
  #inbox = emptyMessage();
  #pastVdso = this.#c.getauxval(AT_SYSINFO_EHDR);

  /** Gives up the permission to call C at once, and keeps only the functions above. */
  constructor() {
    Deno.permissions.revokeSync({ name: "ffi" });
    while (this.#pastVdso && this.#c.madvise(this.#pastVdso, 1n, MADV_DOFORK) < 0) this.#pastVdso += PAGE_BYTES;
  }

  /** Make a copy for each socket that arrives on standard input, and answer with its pid. Returns only in a copy. */
  serveCopies() {
    const c = this.#c;
    while (c.recvmsg(0, this.#inbox.message, 0) > 0) {
      const [socket] = this.#inbox.descriptor;
      const pid = this.#fork();
      if (pid === 0) return this.#detach(socket);
      c.close(socket);
      writeLine(pid);
      while (c.waitpid(-1, null, WNOHANG) > 0);
    }
    while (c.waitpid(-1, null, 0) > 0);
    exit(0);
  }

  /** Leave a copy with no more than a sandbox that started afresh has: a limit on CPU time, and no way to call C. */
  becomeSandbox(cpuSeconds) {
    this.#c.setrlimit(RLIMIT_CPU, new BigUint64Array(2).fill(BigInt(cpuSeconds)));
    this.#library.close();
    this.#library = this.#c = undefined;
  }

  #fork() {
    // V8 asks that copies go without its memory. Undoing that stops at the vDSO, so it takes two calls.
    this.#c.madvise(0n, ALL_MEMORY, MADV_DOFORK);
    this.#c.madvise(this.#pastVdso, ALL_MEMORY, MADV_DOFORK);
    return this.#c.fork();
  }

  #detach(socket) {
    for (const standard of [0, 1, 2]) if (this.#c.dup2(socket, standard) < 0) exit(1);
    for (let descriptor = 3; descriptor < MOST_DESCRIPTORS; descriptor++) this.#c.close(descriptor);
    // Deno's generator reseeds after a fork, but only once it has handed out the numbers that it had ready.
    crypto.getRandomValues(new Uint8Array(1024));
  }
}
