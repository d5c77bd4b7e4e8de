"""Runs each case against its own CPython server over real pipes. Forking spares each the import of the SDK.

Run as a script, since a process with threads cannot fork safely: cases on standard input, replies on standard output.
"""

import gc
import importlib
import json
import os
import runpy
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

# How long a reply that should not come is given to arrive, once everything else has been answered.
SILENCE_SECONDS = 0.3


def start(server):
    (server_input, to_server), (from_server, server_output) = os.pipe(), os.pipe()
    if pid := os.fork():
        os.close(server_input)
        os.close(server_output)
        return pid, os.fdopen(to_server, "w", buffering=1), os.fdopen(from_server)
    try:
        os.dup2(server_input, 0)
        os.dup2(server_output, 1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.closerange(3, 1024)
        server.run()
    finally:
        # Without flushing: a buffered print would land among the replies as the process exits.
        os._exit(0)


def converse(case, process):
    pid, to_server, from_server = process
    with from_server:
        to_server.writelines(f"{line}\n" for line in case["setup"])
        replies = [from_server.readline() for _ in case["setup"][:1]]
        to_server.write("".join(f"{line}\n" for line in case["sent"]))
        replies += [from_server.readline() for _ in case["received"]]
        with suppress(BrokenPipeError), to_server:
            if not case["received"]:
                time.sleep(SILENCE_SECONDS)
        replies += from_server.readlines()
    os.waitpid(pid, 0)
    return [reply.removesuffix("\n") for reply in replies]


def main():
    cases = json.load(sys.stdin)
    server = runpy.run_path(sys.argv[1])["mcp"]
    importlib.import_module("anyio._backends._asyncio")
    gc.freeze()
    replies = []
    for first in range(0, len(cases), 16):
        batch = cases[first : first + 16]
        processes = [start(server) for _ in batch]
        with ThreadPoolExecutor(len(batch)) as threads:
            replies += threads.map(converse, batch, processes)
    json.dump(replies, sys.stdout)


if __name__ == "__main__":
    main()
