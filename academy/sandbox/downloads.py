"""Fetches the runtime's pinned parts, each through its ecosystem's own client and the user's settings for it."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from academy.sandbox.deno import deno_executable
from academy.sandbox.errors import RuntimeBuildError

PINS = Path(__file__).with_name("pins")
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")

_PIP = (sys.executable, "-m", "pip")
_FOR_WEBASSEMBLY = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:")
# What pip adds about the machine that it ran on.
_INSTALLER_FILES = {"RECORD", "INSTALLER", "REQUESTED", "direct_url.json"}
_TIMEOUT_SECONDS = 1200


def pinned_versions() -> dict[str, str]:
    """The version of each package that runs inside the sandbox, by name."""
    lines = [line for path in sorted(PINS.glob("*.txt")) for line in path.read_text(encoding="utf-8").splitlines()]
    pins = (line.split()[0].partition("==") for line in lines if line and not line.startswith("#"))
    return {name: version for name, _, version in pins}


def fetch_pyodide(target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target) as scratch:
        for name in ("deno.json", "deno.lock"):
            shutil.copy(PINS / name, scratch)
        settings = {"DENO_DIR": str(Path(scratch, "cache")), "DENO_NO_PACKAGE_JSON": "1", "NO_COLOR": "1"}
        settings |= {"DENO_NO_UPDATE_CHECK": "1", **_network_of_pip()}
        _download("Pyodide", [deno_executable(), "install", "--frozen", "--quiet"], scratch, settings)
        for name in PYODIDE_FILES:
            shutil.copyfile(Path(scratch, "node_modules", "pyodide", name), target / name)


def _network_of_pip() -> dict[str, str]:
    """Deno's variables for the proxy and certificates that pip uses, since a school sets up pip and not Deno."""
    listed = subprocess.run([*_PIP, "config", "list"], capture_output=True, text=True, check=False).stdout
    options = {name: ast.literal_eval(value) for name, value in re.findall(r"^([\w:.-]+)=(.+)$", listed, re.MULTILINE)}

    def option(name: str) -> str:
        return next(filter(None, (options.get(f"{section}.{name}") for section in (":env:", "install", "global"))), "")

    certificates = option("cert") or os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE", "")
    wanted = {
        "DENO_TLS_CA_STORE": "system,mozilla",
        "DENO_CERT": str(path) if (path := Path(certificates).expanduser().resolve()).is_file() else "",
        "HTTPS_PROXY": option("proxy"),
    }
    chosen = {name.upper() for name in os.environ}
    return {name: value for name, value in wanted.items() if value and name not in chosen}


def fetch_sdk(target: Path) -> None:
    _fetch_wheels("the MCP SDK", PINS / "sdk.txt", target / "sdk.zip")


def fetch_bundle(name: str, target: Path) -> None:
    """The packages of one of the bundles in guest/bundles.py."""
    _fetch_wheels(f"the {name} bundle", PINS / f"{name}.txt", target / f"{name}.zip")


def _fetch_wheels(what: str, requirements: Path, archive: Path) -> None:
    """Merge the wheels into one archive, so that a sandbox loads one file instead of a thousand."""
    with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
        pip = [*_PIP, "install", "--quiet", "--no-deps", "--no-compile", "--require-hashes", *_FOR_WEBASSEMBLY]
        # The user's settings may say where packages come from, but not where these ones go.
        target = ["--target", scratch, "--no-user", "--prefix="]
        _download(what, [*pip, *target, "-r", str(requirements)], scratch, {"PIP_REQUIRE_VIRTUALENV": "0"})
        files = {path.relative_to(scratch).as_posix(): path for path in Path(scratch).rglob("*") if path.is_file()}
        with zipfile.ZipFile(archive, "w") as bundle:
            for name, path in sorted(files.items()):
                if path.suffix == ".so":
                    # A native module cannot be imported from an archive. pydantic's is the only one.
                    shutil.copyfile(path, archive.with_name("pydantic_core.wasm"))
                elif path.name not in _INSTALLER_FILES and not name.startswith(("bin/", "Scripts/")):
                    # No timestamps: the snapshot remembers offsets, so every node must make the same archive.
                    bundle.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)


def _download(what: str, command: Sequence[str], folder: str, settings: Mapping[str, str]) -> None:
    try:
        subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **settings},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        reason = (error.stderr or b"").decode(errors="replace").strip()[-1000:] or "It took too long."
        raise RuntimeBuildError(
            f"Could not download {what}. Check the network and try again: finished downloads are kept.\n{reason}"
        ) from error
