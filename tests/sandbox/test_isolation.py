"""Learners' code reaches nothing of the host's. Every target here is one that the test itself sets up."""

import json
import subprocess
import sys

import psutil
import pytest

from academy.sandbox.deno import deno_executable, script_command, script_environment
from academy.sandbox.pool import Pool
from tests.sandbox.helpers import answers, call, events, run_each, run_one, tool, wait_for

SECRET = "s3cr3t-0f-the-h0st"
ATTEMPTS = {
    "file": "return open({secret_file!r}).read()",
    "writing": "open({new_file!r}, 'w').write('x')",
    "environment": "import os; return os.environ['HOST_SECRET']",
    "raw socket": "import _socket; s = _socket.socket(); s.connect(('127.0.0.1', {port})); return s.send(b'x')",
    "global object": "import js; return js.Deno.readTextFileSync({secret_file!r})",
    "eval": "from pyodide.code import run_js; return run_js('Deno.env.get(`HOST_SECRET`)')",
    "function constructor": "import pyodide_js; return pyodide_js.runPython.constructor('return Deno.pid')()",
    "host file system": "import pyodide_js; pyodide_js.mountNodeFS('/host', {folder!r}); return open('/host/secret')",
    "binary loader": "import pyodide_js; return pyodide_js._module.loadDynamicLibrary({secret_file!r})",
    "fetch": "import js; return js.fetch('http://127.0.0.1:{port}')",
    "C script": "import ctypes; ctypes.CDLL(None).emscripten_run_script(b'Deno.writeTextFileSync(`{new_file}`, ``)')",
}
# What the guest's own refusals stand in front of: Deno's permissions, tried by a script with the whole of its API.
DENO_SCRIPT = """
const [secretFile, newFile, port] = Deno.args;
const attempts = {
  read: () => Deno.readTextFileSync(secretFile),
  write: () => Deno.writeTextFileSync(newFile, "x"),
  writeBesideTheRuntime: () => Deno.writeTextFileSync("planted", "x"),
  environment: () => Deno.env.toObject(),
  connect: () => Deno.connect({ hostname: "127.0.0.1", port: Number(port) }),
  fetch: () => fetch(`http://127.0.0.1:${port}`),
  import: () => import(`http://127.0.0.1:${port}/module.js`),
  run: () => new Deno.Command("/usr/bin/touch", { args: [newFile] }).outputSync(),
  signal: () => Deno.kill(Deno.ppid, "SIGCONT"),
  eval: () => eval("1"),
};
const refused = {};
for (const [name, attempt] of Object.entries(attempts)) {
  refused[name] = await Promise.try(attempt).then(() => false, () => true);
}
console.log(JSON.stringify(refused));
"""
SERVER_PROCESS = """
import sys
from pathlib import Path
from academy.sandbox import jobs, limits, pool, runtime, transcripts
little, fork = limits.Limits(job_cpu_seconds=0.3), sys.argv[2] == 'True'
sandboxes = pool.Pool(runtime.find_runtime(Path(sys.argv[1])), 2, limits=little, fork=fork)
assert sandboxes.executor.wait_until_forking() if fork else sandboxes.wait_until_warm()
transcripts.Recording.add = lambda self, event: event['kind'] == 'begin' and print('begun', flush=True)
sandboxes.run(jobs.Job('while True: pass', (jobs.Plan('spin'),)))
"""


@pytest.fixture
def targets(tmp_path, listener, monkeypatch):
    monkeypatch.setenv("HOST_SECRET", SECRET)
    (tmp_path / "secret").write_text(SECRET)
    places = {"folder": tmp_path, "secret_file": tmp_path / "secret", "new_file": tmp_path / "new"}
    yield {name: str(path) for name, path in places.items()} | {"port": listener.getsockname()[1]}
    assert not places["new_file"].exists()


@pytest.mark.parametrize("fork", sorted({False, sys.platform == "linux"}))
@pytest.mark.slow
def test_no_attempt_reaches_the_host(runtime, targets, fork):
    with Pool(runtime, 1, fork=fork) as pool:
        assert pool.executor.wait_until_forking() == fork
        ran = run_each(pool, {name: tool(body.format(**targets)) for name, body in ATTEMPTS.items()})
    for name, transcript in ran.items():
        assert events(transcript, "sent"), name
        assert events(transcript, "error") or transcript.ending == "crashed", name
        assert SECRET not in repr(transcript), name


@pytest.mark.slow
def test_deno_itself_refuses_everything(targets, tmp_path):
    (folder := tmp_path / "runtime").mkdir()
    (folder / "attempts.mjs").write_text(DENO_SCRIPT)
    command = script_command(deno_executable(), "attempts.mjs")
    arguments = [targets["secret_file"], targets["new_file"], str(targets["port"])]
    done = subprocess.run([*command, *arguments], cwd=folder, env=script_environment(folder), capture_output=True)
    assert set(json.loads(done.stdout).values()) == {True}


@pytest.mark.slow
def test_nothing_outlasts_a_job(runtime):
    source = tool("""
        import js, json, os
        seen = [hasattr(json, 'mark'), os.path.exists('/lib/mark'), hasattr(js, 'mark')]
        json.mark = js.mark = open('/lib/mark', 'w').write('x')
        return str(seen)
    """)
    with Pool(runtime, 1) as pool:
        assert [answers(run_one(pool, source, call())) for _ in range(2)] == [["[False, False, False]"]] * 2


def test_the_hosts_paths_are_not_shown(pool, runtime):
    looks = {
        "settings": "import os, sys; return repr((dict(os.environ), sys.path, sys.orig_argv, sys.executable))",
        "configuration": "import js, pyodide_js; return repr(pyodide_js._api.config.to_py())",
        "stack": "import pyodide_js\ntry: pyodide_js.runPython.constructor('')\nexcept Exception as e: return e.stack",
        "loader": "import pyodide_js; pyodide_js._module.loadDynamicLibrary('nothing.so')",
        "crash": "import os; os.abort()",
    }
    ran = run_each(pool, {name: tool(body) for name, body in looks.items()})
    assert ran["crash"].ending == "crashed"
    assert runtime.directory.parent.as_posix() not in repr(ran)


def test_forged_events_cannot_end_a_plan_or_break_the_host(pool):
    source = """
        from _guest import host
        for kind, text in [('end', 'finished'), ('begin', ''), ('passed', 'yes'), ('received', 5), (None, None)]:
            host._record(kind, text, 'one', 'yes')
        host._begin_step(99)
        host._advance(-1e300)
        host._record('received', 'forged', -1, False)
    """
    transcript = run_one(pool, source, call())
    assert [(event.text, event.step, event.at, event.line) for event in transcript.events] == [
        ("forged", None, 0, None)
    ]
    assert transcript.ending == "no_server"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a process's CPU time to rely on")
@pytest.mark.parametrize("fork", sorted({False, sys.platform == "linux"}))
@pytest.mark.slow
def test_sandboxes_end_when_their_server_is_killed(runtime, settings, fork):
    command = [sys.executable, "-c", SERVER_PROCESS, settings.CACHE_DIR, str(fork)]
    with psutil.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout.readline() == b"begun\n"
        sandboxes = server.children(recursive=True)
        server.kill()
    assert len(sandboxes) >= 2
    wait_for(lambda: not any(map(is_running, sandboxes)), seconds=180)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
