"""Keeps a release's interface, and a backup of a site that it served, as test fixtures for every later release."""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from scripts.lib.nodes import ROOT, academy, serving, site_environment
from scripts.lib.visitors import Visitor


def _work_as(visitor: Visitor, lessons: Path) -> dict[str, str]:
    """Passes one exercise and leaves a draft in another. Returns the browser's cookies."""
    solution = next(lessons.glob("*/*-divide/solution.py")).read_text("utf-8")
    if visitor.check("divide", solution) != "passed":
        raise SystemExit("The solution of divide did not pass.")
    visitor.save_draft("withdraw", "# borrador ñ")
    return {cookie.name: str(cookie.value) for cookie in visitor.session.cookies}


def main(checkout: Path) -> None:
    version = tomllib.loads((checkout / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    stem = ROOT / "tests" / "fixtures" / "releases" / version
    with tempfile.TemporaryDirectory() as scratch:
        lessons = shutil.copytree(checkout / "tests" / "fixtures" / "lessons", Path(scratch, "lessons"))
        # Its scenarios.py files use every public module of the grader.
        shutil.copytree(checkout / "lessons" / "tool-results", lessons / "tool-results")
        env = site_environment(Path(scratch, "data"), ACADEMY_LESSONS_DIR=str(lessons), PYTHONPATH=str(checkout))

        lister = [sys.executable, "-P", str(Path(__file__).with_name("interface.py"))]
        Path(f"{stem}.interface.txt").write_bytes(subprocess.check_output(lister, env=env))

        with serving(env, Path(scratch, "log"), root=checkout) as node:
            guest, learner = Visitor(node.url), Visitor(node.url)
            learner.sign_up("learner@example.com")
            cookies = {"guest": _work_as(guest, lessons), "learner": _work_as(learner, lessons)}
        Path(f"{stem}.cookies.json").write_text(json.dumps(cookies, indent=2) + "\n")
        Path(f"{stem}.backup.zip").unlink(missing_ok=True)
        academy("backup", f"{stem}.backup.zip", env=env, root=checkout).check_returncode()
    print(f"Wrote {stem.relative_to(ROOT)}.*")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT)
