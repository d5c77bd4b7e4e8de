import threading
from datetime import UTC, datetime, timedelta

from huey import MemoryHuey

from academy.site import background

NOW = datetime(2026, 6, 1, tzinfo=UTC)


def test_a_job_runs_in_this_process_as_soon_as_it_starts(monkeypatch):
    ran = threading.Event()
    monkeypatch.setattr(background, "huey", MemoryHuey("test", results=False))
    monkeypatch.setattr(background, "autodiscover_modules", lambda name: None)
    background.periodic()(lambda now: ran.set())
    consumer = background.start()
    try:
        assert ran.wait(30)
    finally:
        consumer.stop(graceful=True)


def test_a_turn_is_taken_once_and_a_failure_does_not_end_the_job(caplog):
    turns = []

    def job(now):
        turns.append(now)
        raise RuntimeError

    for now in (NOW, NOW + timedelta(seconds=20), NOW + timedelta(minutes=1)):
        background.take_turn("job", job, now)
    assert turns == [NOW, NOW + timedelta(minutes=1)]
    assert "job failed" in caplog.text
