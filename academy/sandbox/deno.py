"""How Deno is started: with no permission but to read the runtime, and none of this process's environment."""

import os
from pathlib import Path

from academy.sandbox.errors import RuntimeBuildError

_CLOSED = ("--no-prompt", "--no-config", "--no-lock", "--no-remote", "--no-npm", "--deny-import")
_V8_FLAGS = (
    "--disallow-code-generation-from-strings",
    # Compiling code twice, or on other threads, costs a short job more than it saves. No thread survives a fork.
    "--no-wasm-dynamic-tiering",
    "--no-wasm-inlining",
    "--max-opt=1",
    "--single-threaded",
    # Python's own recursion limit should be reached before the engine's.
    "--stack-size=6000",
)


def deno_executable() -> str:
    try:
        from deno import find_deno_bin

        return str(find_deno_bin())
    except (ImportError, FileNotFoundError) as error:
        raise RuntimeBuildError(
            "The sandbox needs the `deno` package, which is missing. It has no build for Alpine or Windows on ARM."
        ) from error


def script_command(executable: str, script: str, *, template: bool = False) -> list[str]:
    """To be run from the runtime's folder: naming it as "." keeps a comma in its path from splitting the flag."""
    # A template gives up its extra permission as it starts. The code cache would stall its copies.
    options = ("--allow-ffi", "--no-code-cache") if template else ()
    # Only a template lives long enough to repay optimised code.
    flags = ("--no-liftoff" if template else "--liftoff-only", *_V8_FLAGS)
    return [executable, "run", *_CLOSED, "--allow-read=.", *options, f"--v8-flags={','.join(flags)}", script]


def script_environment(directory: Path, *, template: bool = False) -> dict[str, str]:
    needed_by_windows = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    return {
        # With nowhere to keep its caches, a template maps none of their files into memory that its copies would share.
        "DENO_DIR": os.devnull if template else str(directory / "code-cache"),
        "DENO_NO_UPDATE_CHECK": "1",
        "DENO_NO_PACKAGE_JSON": "1",
        "NO_COLOR": "1",
        "TZ": "UTC",
        **needed_by_windows,
    }
