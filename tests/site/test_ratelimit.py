from concurrent.futures import ThreadPoolExecutor

import time_machine

from academy.site.ratelimit import allow


def test_events_past_the_limit_are_refused_until_the_window_closes():
    with time_machine.travel("2026-06-01T10:00:00Z", tick=False) as clock:
        assert [allow("ana", limit=2, per_seconds=60) for _ in range(3)] == [True, True, False]
        assert allow("bru", limit=2, per_seconds=60)
        clock.shift(61)
        assert allow("ana", limit=2, per_seconds=60)


def test_a_limit_of_zero_allows_nothing():
    assert not allow("ana", limit=0, per_seconds=60)


def test_any_text_is_a_key():
    assert allow("ñ \n\ud800" * 200, limit=1, per_seconds=60)


def test_simultaneous_events_are_each_counted():
    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(lambda _: allow("class", limit=30, per_seconds=600), range(100))) == 30
