from pathlib import Path

import pytest

from academy.content.library import load_library
from academy.grading.exercise import load_exercise
from academy.grading.service import judge_run, visible_job
from academy.sandbox.jobs import Invoke, Job, Plan
from academy.sandbox.limits import DEFAULT_LIMITS
from academy.sandbox.transcripts import parse_transcripts
from tests.sandbox.helpers import answers, call, parsed, texts, tool

pytestmark = pytest.mark.browser


def split_by_job(messages, jobs):
    results, raw_events, jobs = [], [], iter(jobs)
    for message in messages:
        if message["type"] == "event":
            raw_events.append(message["event"])
        elif message["type"] == "done":
            results.append((parse_transcripts(next(jobs), raw_events), message["reusable"]))
            raw_events = []
    return results


def test_one_worker_runs_every_role_and_applies_the_caps(run_in_worker):
    tests = "from server import act\ndef test_it():\n    assert act() == 1"
    servers = tuple(Plan(str(n), files={"server.py": tool(f"return {n}")}) for n in (1, 2))
    jobs = [
        Job(tests, servers, "tests"),
        Job("def double(n): return 2 * n", (Plan("a", (Invoke("double", (4,)),)),), "script"),
        Job(tool("while n: print('x' * 50)\nreturn 'fine'"), (Plan("a", (call(n=1),)), Plan("b", (call(),)))),
        Job(tool("return [bytearray(10**7) for _ in range(1000)]"), (Plan("a", (call(),)),)),
    ]
    messages = run_in_worker(*jobs)
    (tested, reusable), ((script,), _), ((flood, after), _), ((bomb,), reusable_after_bomb) = split_by_job(
        messages, jobs
    )

    progress = [message for message in messages if message["type"] == "progress"]
    assert progress[-1]["loaded"] == progress[-1]["total"]
    assert messages[len(progress)] == {"type": "ready"}
    assert [parsed(transcript, "test")[0]["outcome"] for transcript in tested] == ["passed", "failed"]
    assert texts(script, "returned") == ["8"]
    assert flood.ending == "output"
    assert sum(len(event.text) for event in flood.events) == DEFAULT_LIMITS.plan_text
    assert answers(after) == ["fine"]
    assert bomb.ending == "memory"
    assert (reusable, reusable_after_bomb) == (True, False)


def test_a_missing_file_is_reported(run_in_worker, file_server):
    file_server.served.remove("pyodide.asm.wasm")
    last = run_in_worker(Job("", (Plan("a"),)))[-1]
    assert last == {"type": "failed", "message": "pyodide.asm.wasm could not be loaded (HTTP 404)."}


def test_one_worker_passes_every_solution_that_needs_more_than_stdio(run_in_worker):
    lessons = load_library(Path(__file__).parents[1] / "fixtures" / "real_servers").lessons
    exercises = [load_exercise(lesson.exercise) for lesson in lessons]
    jobs = [visible_job(exercise, exercise.files.solution) for exercise in exercises]

    results = split_by_job(run_in_worker(*jobs), jobs)

    assert len(exercises) == 9
    for exercise, (transcripts, reusable) in zip(exercises, results, strict=True):
        assert judge_run(exercise, exercise.files.solution, transcripts).signature == "", exercise.files.directory
        assert reusable
