"""Copies of a template behave as fresh sandboxes do, and no failure of forking reaches a learner."""

import sys
from dataclasses import replace

import psutil
import pytest

from academy.sandbox import forking, template_keeper
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.executor import LocalExecutor
from academy.sandbox.forking import Copy, Template
from academy.sandbox.jobs import Job, Plan
from academy.sandbox.limits import Limits
from academy.sandbox.process import Sandbox
from tests.sandbox.helpers import answers, call, texts, tool, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks")]

LIMITS = Limits(plan_cpu_seconds=1.5)
OK = Job(tool("return 'ok'"), (Plan("only", (call(),), entropy=1, epoch=0),))
TESTS = Job("def test_one(): assert [1] == [2]", (Plan("only", entropy=1, epoch=0),), "tests")


def script(source):
    return Job(source, (Plan("only"),), "script")


@pytest.fixture(scope="module")
def shared_executor(runtime):
    executor = LocalExecutor(runtime, 1, limits=LIMITS)
    yield executor
    executor.close()


@pytest.fixture
def executor(shared_executor):
    assert shared_executor.wait_until_forking()
    shared_executor._templates._next_start = 0
    return shared_executor


@pytest.fixture
def fresh_runs(monkeypatch):
    """The jobs that were run in a process that started afresh."""
    jobs, run = [], Sandbox.run
    monkeypatch.setattr(Sandbox, "run", lambda self, job, *more: jobs.append(job) or run(self, job, *more))
    return jobs


def first_template(executor):
    return executor._templates._ready.get(())


@pytest.mark.parametrize("job", [OK, TESTS], ids=["server", "tests"])
def test_a_copy_gives_the_transcripts_of_a_fresh_sandbox(runtime, executor, fresh_runs, job):
    before_its_own_template = executor.execute(job)
    executor.wait_until_forking()
    after = executor.execute(job)
    assert not fresh_runs
    afresh = executor._afresh(job, lambda usage: True)
    assert untimed(before_its_own_template) == untimed(after) == untimed(afresh)


def untimed(transcripts):
    return [(each.ending, [replace(event, at=0) for event in each.events]) for each in transcripts]


def test_a_bundle_is_loaded_only_for_the_jobs_that_need_it(executor):
    executor.execute(TESTS)
    executor.wait_until_forking()
    assert ("pytest",) in executor._templates._ready
    (transcript,) = executor.execute(script("import sys; print('pytest' in sys.modules)"))
    assert texts(transcript, "output") == ["False\n"]


def test_copies_share_no_state_and_no_random_numbers(executor, fresh_runs):
    source = """
import json, os, random, secrets, uuid
from pyodide.ffi import to_js
print(hasattr(json, 'mark'), os.path.exists('/lib/mark'), hasattr(to_js([]), 'mark'))
json.mark = to_js([]).constructor.prototype.mark = open('/lib/mark', 'w').write('x')
print(os.urandom(8).hex(), random.random(), secrets.token_hex(), uuid.uuid4())
"""
    printed = ["".join(texts(executor.execute(script(source))[0], "output")).split() for _ in range(3)]
    assert [words[:3] for words in printed] == [["False"] * 3] * 3
    assert len({word for words in printed for word in words[3:]}) == 12
    assert not fresh_runs


def test_an_idle_template_keeps_a_warm_copy_which_serves_one_job(executor, fresh_runs):
    (spare,) = wait_for(lambda: list(first_template(executor)._spares))
    assert answers(executor.execute(OK)[0]) == ["ok"]
    wait_for(lambda: not spare.is_alive() and first_template(executor).has_spare)
    assert not fresh_runs


def test_an_endless_loop_is_the_learners_and_is_not_run_again(executor, fresh_runs):
    assert executor.execute(script("while True: pass"))[0].ending == "time"
    assert not fresh_runs


def test_a_crash_is_the_learners_only_if_it_happens_afresh_too(executor, fresh_runs):
    crash = script("import os; os.abort()")
    assert executor.execute(crash)[0].ending == "crashed"
    assert fresh_runs == [crash]


@pytest.mark.parametrize("moment", [None, "begin"])
@pytest.mark.parametrize("mishap", ["kill", "suspend"])
def test_a_job_whose_copy_dies_or_hangs_is_run_again_afresh(executor, fresh_runs, monkeypatch, mishap, moment):
    def record(copy, recording, plans):
        while moment and moment.encode() not in (line := copy._output.readline()):
            assert line
        getattr(psutil.Process(copy.pid), mishap)()
        recording.add({"kind": moment})
        copy._output.read()

    monkeypatch.setattr(Copy, "hang_seconds", 0.2)
    monkeypatch.setattr(Copy, "_record", record)
    monkeypatch.setattr(executor._templates, "renew", lambda: None)
    job = replace(OK, plans=OK.plans * 20)
    assert [answers(transcript) for transcript in executor.execute(job)] == [["ok"]] * 20
    assert fresh_runs == [job]


def test_a_job_whose_copy_dies_between_two_plans_is_run_again_afresh(executor, fresh_runs, monkeypatch):
    def record(copy, recording, plans):
        recording.add({"kind": "begin"})
        recording.add({"kind": "end", "text": "finished"})

    monkeypatch.setattr(Copy, "_record", record)
    job = replace(OK, plans=OK.plans * 2)
    assert [answers(transcript) for transcript in executor.execute(job)] == [["ok"]] * 2
    assert fresh_runs == [job]


@pytest.mark.parametrize("mishap", ["kill", "suspend"])
def test_no_job_waits_for_a_lost_template_to_be_replaced(executor, fresh_runs, mishap):
    old = first_template(executor)
    getattr(psutil.Process(old.pid), mishap)()
    # The first may get the spare copy that the template had made.
    assert [answers(executor.execute(OK)[0]) for _ in range(2)] == [["ok"]] * 2
    assert fresh_runs
    assert executor.wait_until_forking()
    assert first_template(executor) is not old
    assert not psutil.pid_exists(old.pid)


def test_the_old_template_serves_while_it_is_renewed(executor, fresh_runs):
    old = first_template(executor)
    executor._templates._copies = template_keeper._COPIES_BEFORE_RENEWAL
    assert answers(executor.execute(OK)[0]) == ["ok"]
    assert first_template(executor) is old
    executor.wait_until_forking()
    assert first_template(executor) is not old
    assert answers(executor.execute(OK)[0]) == ["ok"]
    assert not fresh_runs


@pytest.mark.parametrize(
    ("source", "complaint"),
    [("print(False, 4)", "same random numbers"), ("print(True)", "wrongly"), ("import os; os.abort()", "wrongly")],
)
def test_the_self_test_refuses_copies_that_misbehave(executor, monkeypatch, source, complaint):
    monkeypatch.setattr(forking, "_SELF_TEST", script(source))
    with pytest.raises(SandboxUnavailableError, match=complaint):
        first_template(executor).self_test()


def test_a_bundle_whose_template_fails_is_loaded_by_each_copy(executor, fresh_runs, monkeypatch):
    monkeypatch.setattr(forking, "_SELF_TEST", script("print('wrong')"))
    for _ in range(2):
        assert texts(executor.execute(script("import jwt; print('ok', end='')"))[0], "output") == ["ok"]
        assert executor.wait_until_forking()
    assert executor._templates._ready["web",] is first_template(executor)
    assert not fresh_runs


def test_a_template_that_cannot_start_leaves_sandboxes_to_start_afresh(runtime, monkeypatch, caplog):
    monkeypatch.setattr(forking, "script_command", lambda *args, **kwargs: ["sh", "-c", "echo No libc.so.6 here"])
    executor = LocalExecutor(runtime, 1)
    try:
        assert not executor.wait_until_forking()
        assert answers(executor.execute(OK)[0]) == ["ok"]
        assert executor.healthy()
    finally:
        executor.close()
    assert "No libc.so.6 here" in caplog.text


@pytest.mark.parametrize("fork", [True, False])
def test_a_short_command_starts_no_template_and_nor_does_a_server_with_forking_off(runtime, monkeypatch, fork):
    started = []
    monkeypatch.setattr(Template, "start", lambda *args: started.append(args))
    executor = LocalExecutor(runtime, 1, fork=fork)
    assert fork or executor.wait_until_warm()
    assert answers(executor.execute(OK)[0]) == ["ok"]
    executor.close()
    assert not started


def test_closing_leaves_no_process(executor):
    executor.execute(TESTS)
    executor.wait_until_forking()
    template = psutil.Process(first_template(executor).pid)
    family = [template, *template.children(recursive=True)]
    executor.close()
    wait_for(lambda: not any(process.is_running() for process in family), seconds=5)
