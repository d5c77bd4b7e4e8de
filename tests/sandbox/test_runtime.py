import gzip
import os
import shutil

import pytest

from academy.sandbox import downloads
from academy.sandbox import runtime as runtime_module
from academy.sandbox.errors import RuntimeBuildError
from academy.sandbox.pool import Pool
from academy.sandbox.runtime import ensure_runtime, find_runtime
from tests.sandbox.helpers import answers, call, run_one, tool


@pytest.fixture
def fetched(monkeypatch):
    """Stands in for the slow parts of a build. Lists what was downloaded."""
    fetched = []

    def fetcher(what):
        def fetch(target):
            fetched.append(what)
            (target / f"{what}.txt").write_text(what)

        return fetch

    def make_snapshot(staged):
        for name in runtime_module._BROWSER_FILES:
            (staged / name).write_text(name)

    parts = [(what, pins, fetcher(what)) for what, pins, _ in runtime_module._DOWNLOADS]
    monkeypatch.setattr(runtime_module, "_DOWNLOADS", parts)
    monkeypatch.setattr(runtime_module, "_make_snapshot", make_snapshot)
    return fetched


def test_a_build_reports_progress_and_happens_once(tmp_path, fetched):
    assert find_runtime(tmp_path) is None
    first, second = [], []
    assert ensure_runtime(tmp_path, first.append) == ensure_runtime(tmp_path, second.append) == find_runtime(tmp_path)
    assert (first[0], second) == ("Downloading Pyodide", [])


@pytest.mark.parametrize("name", ["snapshot.bin", "snapshot.bin.gz", "manifest.json"])
@pytest.mark.parametrize("damage", [lambda path: os.truncate(path, 3), os.remove], ids=["truncated", "removed"])
def test_a_damaged_file_is_rebuilt_without_the_network(tmp_path, fetched, name, damage):
    damage(ensure_runtime(tmp_path).directory / name)
    fetched.clear()
    assert find_runtime(tmp_path) is None
    assert ensure_runtime(tmp_path) == find_runtime(tmp_path)
    assert fetched == []


def test_an_interrupted_build_resumes(tmp_path, fetched):
    def interrupt(message):
        if "pytest" in message:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ensure_runtime(tmp_path, interrupt)
    assert find_runtime(tmp_path) is None
    ensure_runtime(tmp_path)
    assert fetched == ["Pyodide", "the MCP SDK", "pytest", "FastAPI", "OpenTelemetry"]


def test_a_build_sweeps_leftovers_but_not_a_runtime_in_use(tmp_path, fetched):
    folders = [tmp_path / "sandbox" / name for name in ("partial-x", "runtime-old", "runtime-recent")]
    for folder in folders:
        folder.mkdir(parents=True)
    os.utime(folders[1], (0, 0))
    ensure_runtime(tmp_path)
    assert [folder.exists() for folder in folders] == [False, False, True]


@pytest.mark.slow
def test_a_failed_download_says_why(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(RuntimeBuildError, match=r"(?s)Could not download the MCP SDK.*annotated-types"):
        downloads.fetch_sdk(tmp_path)


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "sandbox").touch()
    with pytest.raises(RuntimeBuildError, match=str(tmp_path)):
        ensure_runtime(tmp_path)


@pytest.mark.slow
def test_a_path_with_a_comma_behind_a_symlink_works(tmp_path, runtime):
    cache = tmp_path / "Peña, José #1 100%"
    shutil.copytree(runtime.directory, cache / "sandbox" / runtime.directory.name, ignore=lambda *_: ["code-cache"])
    (tmp_path / "link").symlink_to(cache)
    with Pool(find_runtime(tmp_path / "link"), 1) as pool:
        assert answers(run_one(pool, tool("return 'ok'"), call())) == ["ok"]
    shutil.rmtree(cache)


def test_what_browsers_get_has_a_twin_and_names_no_path_of_the_host(runtime):
    for path in runtime.browser_files.values():
        content = path.read_bytes()
        assert gzip.decompress(path.with_name(f"{path.name}.gz").read_bytes()) == content
        assert bytes(runtime.directory.parent) not in content


def test_pins_hold_no_address():
    for path in downloads.PINS.iterdir():
        assert "://" not in path.read_text()
