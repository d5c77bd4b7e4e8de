"""How Deno is started: with no permission but to read the runtime, and none of this process's environment."""

import os
from pathlib import Path

from academy.sandbox.errors import RuntimeBuildError

_CLOSED = ("--no-prompt", "--no-config", "--no-lock", "--no-remote", "--no-npm", "--deny-import")
_V8_FLAGS = (
    "--disallow-code-generation-from-strings",
    # A process lives for one short job, so optimising its code, or background threads, cost more than they save.
    "--liftoff-only",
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


def script_command(executable: str, script: str) -> list[str]:
    """To be run from the runtime's folder: naming it as "." keeps a comma in its path from splitting the flag."""
    return [executable, "run", *_CLOSED, "--allow-read=.", f"--v8-flags={','.join(_V8_FLAGS)}", script]


def script_environment(directory: Path) -> dict[str, str]:
    needed_by_windows = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    return {
        "DENO_DIR": str(directory / "code-cache"),
        "DENO_NO_UPDATE_CHECK": "1",
        "DENO_NO_PACKAGE_JSON": "1",
        "NO_COLOR": "1",
        "TZ": "UTC",
        **needed_by_windows,
    }
