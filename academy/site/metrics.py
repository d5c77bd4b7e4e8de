"""What this node counts for /metrics. No label names a person, a course or a lesson."""

from functools import cache

from django.conf import settings

_CHECK_SECONDS = (0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60)


class Instruments:
    def __init__(self) -> None:
        # Imported here, so that a site without metrics and every one-off command are spared it.
        from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.jobs = Gauge("academy_sandbox_jobs", "Jobs in the sandbox's queue.", ["state"], registry=registry)
        self.places = Gauge("academy_sandbox_places", "Jobs that may run, and wait.", ["state"], registry=registry)
        self.checks = Histogram(
            "academy_check_seconds",
            "Time to grade a Check, with its wait in the queue.",
            ["verdict"],
            buckets=_CHECK_SECONDS,
            registry=registry,
        )
        self.refusals = Counter(
            "academy_refusals", "Requests refused for a limit or an outage.", ["status", "route"], registry=registry
        )
        self.questions = Counter("academy_tutor_questions", "Questions to the tutor.", ["kind"], registry=registry)
        self.model_requests = Counter(
            "academy_model_requests", "Requests for the model, by how they ended.", ["outcome"], registry=registry
        )


@cache
def instruments() -> Instruments:
    return Instruments()


def note_check(verdict: str, seconds: float) -> None:
    if settings.METRICS_TOKEN:
        instruments().checks.labels(verdict).observe(seconds)


def note_question(kind: str) -> None:
    if settings.METRICS_TOKEN:
        instruments().questions.labels(kind).inc()


def note_model_request(outcome: str) -> None:
    if settings.METRICS_TOKEN:
        instruments().model_requests.labels(outcome).inc()
