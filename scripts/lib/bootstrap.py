"""scripts/setup, start and test. Uses only the standard library, since it runs before anything is installed."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)
_TICK_SECONDS = 10
_INSTALL_FAILURE = (
    "pip could not install the packages. They need the network, and glibc Linux, macOS on Apple silicon or x64\n"
    "Windows. For proxies, mirrors and Intel Macs, see docs/deploying.md."
)
_USAGE = "usage: scripts/setup [--dev] | scripts/start [--host H] [--port N] | scripts/test [--fast] [PYTEST OPTIONS]"


def _say(message: str) -> None:
    print(f"==> {message}", flush=True)


def _run(*command: str, failure: str) -> None:
    """Shows that time is passing, and the command's own words only if it fails."""
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=_TICK_SECONDS)
                break
            except subprocess.TimeoutExpired:
                print(f"    still working, {time.monotonic() - started:.0f} s", flush=True)
    if process.returncode:
        last_words = "\n".join(output.decode(errors="replace").splitlines()[-25:])
        sys.exit(f"{last_words}\n\n{failure}\nRun the same command again to carry on from here.")


def _works(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def _become(*command: str) -> NoReturn:
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    VENV.mkdir(exist_ok=True)
    with (VENV / "setup.lock").open("w") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _fingerprint(requirements: Path) -> str:
    # An editable install names the checkout, so moving the checkout calls for a new one.
    inputs = [requirements.read_bytes(), (ROOT / "pyproject.toml").read_bytes(), os.fsencode(ROOT)]
    return hashlib.sha256(b"\0".join(inputs)).hexdigest()


def _make_environment() -> None:
    _say("Making the environment in .venv")
    for stamp in VENV.glob("installed-*"):
        stamp.unlink()
    try:
        venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot make .venv: {error}\nOn Debian and Ubuntu, install python3-venv. Or delete .venv and retry.")


def _install(group: str) -> None:
    requirements, stamp = ROOT / "requirements" / f"{group}.txt", VENV / f"installed-{group}"
    with _one_at_a_time():
        if not _works(PYTHON, "-c", "import pip"):
            _make_environment()
        if stamp.is_file() and stamp.read_text() == _fingerprint(requirements):
            return
        pip = (PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--no-deps", "--no-user")
        _say(f"Installing the packages of requirements/{requirements.name} (a minute or two, once)")
        _run(
            *(*pip, "--require-hashes", "--no-compile", "-r", str(requirements)),
            failure=_INSTALL_FAILURE,
        )
        _say("Installing MCP Academy")
        _run(*pip, "--no-build-isolation", "--editable", ".", failure="pip could not install the project.")
        # pip would do this on one core, and Python never does it where PYTHONDONTWRITEBYTECODE is set.
        _say("Compiling, so that every later start is quick")
        _works(PYTHON, "-m", "compileall", "-q", "-j0", str(VENV), "academy")
        for installed in {group, "base"}:  # The test tools' list includes the base.
            (VENV / f"installed-{installed}").write_text(_fingerprint(requirements.with_stem(installed)))


def _build_runtime() -> None:
    if subprocess.run([PYTHON, "manage.py", "prepare"], cwd=ROOT, check=False).returncode:
        sys.exit(1)


def _find_browser() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)


def _ensure_browser() -> None:
    failure = "Could not install Chromium for the browser tests. Install it yourself, or set CHROMIUM to its path."
    if not _find_browser():
        # Ubuntu's package only points at a snap.
        if shutil.which("apt-get") and os.geteuid() == 0 and "\nID=debian" in Path("/etc/os-release").read_text():
            _say("Installing Debian's Chromium")
            os.environ["DEBIAN_FRONTEND"] = "noninteractive"
            _run("apt-get", "update", "-qq", failure=failure)
            _run("apt-get", "install", "-y", "-q", "--no-install-recommends", "chromium", failure=failure)
        else:
            _say("Looking for Playwright's Chromium, and installing it if need be")
            _run(PYTHON, "-m", "playwright", "install", "--only-shell", "chromium", failure=failure)
    if browser := _find_browser():
        os.environ["CHROMIUM"] = browser


def main(arguments: list[str]) -> None:
    os.chdir(ROOT)
    match arguments:
        case ["setup"] | ["setup", "--dev"]:
            _install("dev" if "--dev" in arguments else "base")
            _build_runtime()
            _say("Ready")
        case ["start", *options]:
            _install("base")
            _become(PYTHON, "manage.py", "serve", *options)
        case ["test", *options]:
            _install("dev")
            if "--fast" not in options:
                _build_runtime()
                _ensure_browser()
            # Each worker has a browser and sandboxes of its own. A later `-n 0` runs the tests in one process.
            _become(PYTHON, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", *options)
        case _:
            sys.exit(_USAGE)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("\nInterrupted. Run the same command again to carry on from here.")
