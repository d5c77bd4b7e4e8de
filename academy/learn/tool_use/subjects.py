"""The server that the panel calls: a lesson's exercise, or whatever is in the playground."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from academy.content.records import Lesson
from academy.grading.lookup import exercise_of
from academy.grading.records import Exercise
from academy.learn.lookup import lesson_or_404
from academy.learn.playground.replay import Session
from academy.learn.playground.starters import starter_or_404
from academy.sandbox.jobs import HttpOptions, Plan, Send


@dataclass(frozen=True)
class Subject:
    # Before the page has given its code.
    session: Session
    # What a user might ask of it.
    requests: tuple[str, ...] = ()


def subject_or_404(request: HttpRequest) -> Subject:
    if "exercise" in request.GET:
        subject = subject_of(lesson_or_404(request, request.GET["exercise"], practise=True))
        if subject is None:
            raise Http404
        return subject
    starter = starter_or_404(request)
    if starter.lesson:
        return Subject(starter.session)
    requests = (
        _("Make a note that I need milk and eggs."),
        _("Save two notes, both called Ideas: one says “a blue door”, and the other “a red roof”."),
    )
    return Subject(starter.session, requests)


def subject_of(lesson: Lesson) -> Subject | None:
    """None unless the exercise is a server with tools. On HTTP, its author must also have given requests."""
    exercise, requests = exercise_of(lesson), lesson.page(get_language()).user_requests
    if exercise and exercise.is_server and (requests or (exercise.role == "server" and exercise.example_call)):
        return Subject(_session_of(exercise), requests)
    return None


def _session_of(exercise: Exercise) -> Session:
    plan = exercise.example_call or Plan("request", hosts=exercise.setting.hosts, url=exercise.setting.url)
    tokens = (step.http.token for step in plan.steps if isinstance(step, Send) and step.http and step.http.token)
    token = next(tokens, None)
    return Session(
        exercise.files.starter,
        support=exercise.example_files,
        seed=exercise.example_seed,
        role=exercise.role,
        surroundings=Plan("request", environment=plan.environment, hosts=plan.hosts, url=plan.url),
        http=HttpOptions(token=token) if token else None,
    )
