"""The rules of whose job goes next."""

import pytest

from academy.sandbox.fairness import Entry, FairQueue
from academy.sandbox.limits import Usage
from academy.sandbox.senders import Sender

LOOP = "while True:\n    pass\n"
ANSWER = "def add(a, b):\n    return a + b\n"


def send(queue, learner, source=ANSWER, *, address="school", now=0):
    queue.admit(entry := Entry(source, Sender(learner, address) if learner else None), now)
    return entry


def start(queue, learner, source=ANSWER, *, seconds, address="school", now=0):
    entry = send(queue, learner, source, address=address, now=now)
    assert queue.start_next(now) is entry
    queue.note_usage(entry, Usage(seconds, seconds), now)
    return entry


def run(queue, learner, source=ANSWER, *, seconds, address="school", now=0):
    entry = start(queue, learner, source, seconds=seconds, address=address, now=now)
    queue.note_finished(entry, now)
    queue.remove(entry)


def started(queue, now=0):
    return [entry.learner for entry in iter(lambda: queue.start_next(now), None)]


@pytest.fixture
def queue():
    return FairQueue(size=2, queue_length=4)


def test_whoever_used_least_goes_first_and_ties_go_by_arrival():
    queue = FairQueue(size=8, queue_length=0)
    run(queue, "heavy", seconds=0.3)
    run(queue, "light", seconds=0.1)
    for learner in ("heavy", "light", "new", "newer"):
        send(queue, learner)
    assert started(queue) == ["new", "newer", "light", "heavy"]


def test_what_was_used_long_ago_is_forgiven(queue):
    run(queue, "once heavy", seconds=4)
    run(queue, "light", seconds=0.1, now=600)
    send(queue, "light", now=600)
    send(queue, "once heavy", now=600)
    assert started(queue, 600) == ["once heavy", "light"]


def test_a_learners_second_job_waits_although_a_place_is_free_and_a_third_is_refused(queue):
    first, second, _ = (send(queue, "ana") for _ in range(3))
    assert started(queue) == ["ana"]
    assert (queue.running, queue.waiting) == ([first], [second])


def test_the_sites_own_jobs_may_fill_every_place_but_wait_behind_learners(queue):
    run(queue, None, seconds=0.2)
    for learner in (None, None, None, "ana"):
        send(queue, learner)
    assert started(queue) == ["ana", None]
    queue.remove(queue.running[0])
    assert started(queue) == [None]


def test_a_long_job_gives_way_only_past_the_share_and_only_to_a_learners_quick_job(queue):
    first, second = start(queue, "a", LOOP, seconds=1), start(queue, "b", "for _ in x: pass", seconds=1)
    send(queue, None)
    send(queue, "a")
    send(queue, "c", LOOP)
    assert not queue.must_give_way(second, 0)
    send(queue, "ana")
    assert (queue.must_give_way(first, 0), queue.must_give_way(second, 0)) == (False, True)


def test_a_job_that_gave_way_waits_for_a_long_place_and_then_keeps_it(queue):
    first, second = start(queue, "a", LOOP, seconds=1), start(queue, "b", "for _ in x: pass", seconds=1)
    queue.put_back(second)
    assert started(queue) == []
    queue.remove(first)
    assert started(queue) == ["b"]
    start(queue, "c", seconds=3)
    send(queue, "ana")
    assert not queue.must_give_way(second, 0)


def test_many_quick_plans_make_a_long_job_too(queue):
    entry = start(queue, "a", seconds=0.1)
    queue.note_usage(entry, Usage(job_seconds=3, plan_seconds=0.1), 0)
    assert entry.is_long


def test_fresh_cookies_and_small_changes_win_a_loop_no_place_from_a_new_classmate(queue):
    start(queue, "cookie", "x = 'a'\n" + LOOP, seconds=1)
    for number in range(20):
        send(queue, f"cookie {number}", f"x{number} = '{number}!'  # {'?' * number}\n{LOOP}")
    assert started(queue) == []
    send(queue, "classmate")
    assert started(queue) == ["classmate"]


def test_code_that_was_slow_once_is_cleared_by_a_quick_run(queue):
    run(queue, "first", seconds=0.5)
    run(queue, "second", seconds=0.1)
    send(queue, "third")
    send(queue, "fourth")
    assert started(queue) == ["third", "fourth"]


def test_a_right_answer_with_one_slow_plan_keeps_no_classmate_behind_a_loop(queue):
    start(queue, "looper", LOOP, seconds=3)
    run(queue, "first", seconds=0.5)
    send(queue, "second")
    assert started(queue) == ["second"]


def test_loops_that_all_differ_stay_behind_regulars_and_newcomers_from_elsewhere(queue):
    run(queue, "regular", seconds=0.2)
    run(queue, "cookie", LOOP, seconds=4)
    for number in range(20):
        send(queue, f"cookie {number}", "pass\n" * (number + 1) + LOOP)
    send(queue, "regular")
    send(queue, "far away", address="home")
    assert started(queue) == ["far away", "regular"]


def test_someone_elses_loop_is_not_held_against_a_regular_with_code_like_it(queue):
    run(queue, "regular", seconds=0.1)
    start(queue, "cookie", ANSWER, seconds=3)
    send(queue, "regular", ANSWER)
    assert started(queue) == ["regular"]


def test_a_job_that_is_run_again_afresh_gets_no_refund(queue):
    entry = start(queue, "ana", seconds=0.3)
    queue.note_usage(entry, Usage(0, 0), 0)
    queue.remove(entry)
    run(queue, "bea", seconds=0.1)
    send(queue, "ana")
    send(queue, "bea")
    assert started(queue) == ["bea", "ana"]
