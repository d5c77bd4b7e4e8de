from concurrent.futures import ThreadPoolExecutor

import time_machine

from academy.site.ratelimit import allow


def test_events_past_the_limit_are_refused_until_the_allowance_refills():
    with time_machine.travel("2026-06-01T10:00:00Z", tick=False) as clock:
        assert [allow("ana", limit=2, per_seconds=60) for _ in range(3)] == [True, True, False]
        assert allow("bru", limit=2, per_seconds=60)
        clock.shift(61)
        assert allow("ana", limit=2, per_seconds=60)


def _allowed(tries, **limits):
    return sum(allow("class", **limits) for _ in range(tries))


def test_the_allowance_refills_evenly_however_often_it_was_refused():
    with time_machine.travel("2026-06-01T10:00:00Z", tick=False) as clock:
        assert _allowed(900, limit=600, per_seconds=3600) == 600
        clock.shift(60)
        assert _allowed(900, limit=600, per_seconds=3600) == 10
        clock.shift(86_400)
        assert _allowed(900, limit=600, per_seconds=3600) == 600


def test_a_burst_may_be_smaller_than_the_limit():
    with time_machine.travel("2026-06-01T10:00:00Z", tick=False) as clock:
        assert _allowed(50, limit=3600, per_seconds=3600, burst=20) == 20
        clock.shift(7)
        assert _allowed(50, limit=3600, per_seconds=3600, burst=20) == 7


def test_an_event_may_cost_more_than_one_and_a_refused_one_costs_nothing():
    with time_machine.travel("2026-06-01T10:00:00Z", tick=False):
        answers = [allow("bytes", limit=1000, per_seconds=60, cost=cost) for cost in (700, 400, 300, 1)]
    assert answers == [True, False, True, False]


def test_a_limit_of_zero_allows_nothing():
    assert not allow("ana", limit=0, per_seconds=60)


def test_any_text_is_a_key():
    assert allow("ñ \n\ud800" * 200, limit=1, per_seconds=60)


def test_simultaneous_events_are_each_counted():
    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(lambda _: allow("class", limit=30, per_seconds=600), range(100))) == 30
