"""What the playground opens with: the learner's own server, or a sample from a lesson."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from academy.content.records import Lesson
from academy.grading.jsonish import as_object, parse
from academy.grading.lookup import exercise_of
from academy.grading.wire import brief, request_line, summarise
from academy.learn.playground.replay import Session
from academy.learn.playground.revisions import HANDSHAKE
from academy.learn.samples.lookup import may_practise, sample_or_404, sample_support
from academy.learn.workbench.drafts import PLAYGROUND_DRAFT, sample_draft_name
from academy.sandbox.jobs import Plan


@dataclass(frozen=True)
class Starter:
    # A sample has a draft of its own, so opening one loses nothing.
    draft_name: str
    source: str
    lesson: Lesson | None = None
    requests: tuple[str, ...] = ()
    support: Mapping[str, str] = field(default_factory=dict)
    seed: Mapping[str, object] = field(default_factory=dict)
    # The lesson shows it without running it, so it may not be a whole program.
    excerpt: bool = False

    @property
    def session(self) -> Session:
        """Before the page has given its code. The server is reached on whichever transport that code asks for."""
        surroundings = Plan("playground", own_transport=True)
        return Session(self.source, support=self.support, seed=self.seed, surroundings=surroundings)

    @property
    def examples(self) -> list[tuple[str, str]]:
        """Raw lines to try, each with its label. The sample's own come first."""
        return [
            *((brief(summarise(as_object(parse(line))) or line, 60), line) for line in self.requests),
            (_("Discover the server"), request_line("server/discover")),
            (_("A method that does not exist"), request_line("toolz/list")),
            (_("A call that names no tool"), request_line("tools/call")),
            (_("Broken JSON"), '{"jsonrpc": "2.0", "id": 1, "method": '),
            (_("The old handshake, as a first line"), HANDSHAKE[0]),
        ]


def starter_or_404(request: HttpRequest) -> Starter:
    if "lesson" not in request.GET:
        return Starter(PLAYGROUND_DRAFT, render_to_string("learn/playground/starter.txt").lstrip())
    lesson, index, sample = sample_or_404(request)
    exercise = exercise_of(lesson) if may_practise(request, lesson) else None
    return Starter(
        sample_draft_name(lesson.id, index),
        sample.code,
        lesson,
        sample.requests,
        support=exercise.example_files if exercise else sample_support(request, lesson),
        seed=exercise.example_seed if exercise else {},
        excerpt=not sample.runnable,
    )
