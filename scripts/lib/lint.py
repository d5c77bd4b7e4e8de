"""Lints the templates and JavaScript that were added or rewritten since release 1.0.0. Older files are left alone."""

import subprocess
import sys
from pathlib import Path

import deno

_ROOT = Path(__file__).resolve().parents[2]
_RELEASE = "ae67e7e"
_FOLDERS = ("templates", "static/js", "academy/sandbox/engine", "frontend")
# These rules are about Deno's own globals, and this code runs in browsers.
_DENO_RULES_LEFT_OUT = "no-window,no-window-prefix"


def _git(*arguments: str) -> list[str]:
    command = ["git", *arguments, "-z", "--", *_FOLDERS]
    listing = subprocess.run(command, cwd=_ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [name for name in listing.split("\0") if name]


def new_and_rewritten_files() -> list[str]:
    """A file counts as rewritten when more than half of it is gone. One that only moved does not."""
    changed = _git("diff", "--name-only", "--find-renames", "--break-rewrites=50%/50%", "--diff-filter=AB", _RELEASE)
    return sorted([*changed, *_git("ls-files", "--others", "--exclude-standard")])


def main() -> int:
    files = new_and_rewritten_files()
    linters = {
        (".html",): [sys.executable, "-m", "djlint", "--lint"],
        (".js", ".mjs"): [deno.find_deno_bin(), "lint", "--compact", f"--rules-exclude={_DENO_RULES_LEFT_OUT}"],
    }
    statuses = [
        subprocess.call([*command, *chosen], cwd=_ROOT)
        for suffixes, command in linters.items()
        if (chosen := [name for name in files if name.endswith(suffixes)])
    ]
    return max(statuses, default=0)


if __name__ == "__main__":
    raise SystemExit(main())
