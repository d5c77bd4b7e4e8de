"""What the tutor may know about a learner's work, and how it is gathered. Both tutors read only this."""

import hashlib
from dataclasses import dataclass, replace

from django.core.cache import cache

from academy.accounts.access import access_to, library_for
from academy.accounts.models import User
from academy.content.records import Lesson, Page, Term
from academy.content.text import Text
from academy.grading import service
from academy.grading.exercise import Exercise
from academy.grading.lookup import exercise_of
from academy.grading.verdict import ScenarioResult, Verdict
from academy.progress.attempts import has_passed, latest_attempt
from academy.progress.drafts import current_draft, normalised
from academy.progress.hints import hints_taken
from academy.site import ratelimit
from academy.tutor.conversation import turns_of
from academy.tutor.markup import from_html, from_plain, shortened
from academy.tutor.mistakes import Likeness, closest_mistake, known_mistakes

RUNS_PER_MINUTE = 6
_KEEP_RUN_SECONDS = 15 * 60
_REMEMBERED_TURNS = 6


@dataclass(frozen=True)
class PastTurn:
    question: str
    answer: str


@dataclass(frozen=True)
class Situation:
    lesson: Lesson
    language: str
    # The lessons that this learner may read.
    readable: tuple[Lesson, ...] = ()
    glossary: tuple[Term, ...] = ()
    source: str = ""
    # What that source did, or None when it could not be run.
    verdict: Verdict | None = None
    # Whether the verdict is a Check's, which includes the hidden variants.
    checked: bool = False
    likeness: Likeness | None = None
    hints_taken: int = 0
    # Whether the learner has passed, so that there is nothing left to give away.
    solved: bool = False
    # Whether the source could not be run only because the sandbox's queue was full.
    sandbox_busy: bool = False
    # The conversation's latest turns, the last first.
    earlier: tuple[PastTurn, ...] = ()

    def __post_init__(self) -> None:
        # Here, so that no way of making a Situation can keep a hidden variant's values.
        if self.verdict:
            object.__setattr__(self, "verdict", _without_hidden(self.verdict))

    @property
    def page(self) -> Page:
        return self.lesson.page(self.language)

    @property
    def untouched(self) -> bool:
        return self.lesson.exercise is not None and self.source.split() == self.lesson.exercise.starter.split()

    @property
    def failures(self) -> tuple[ScenarioResult, ...]:
        """The failed scenarios: required before stretch goals, and those with messages to show before the hidden."""
        failed = [each for each in self.verdict.scenarios if each.status == "failed"] if self.verdict else []
        return tuple(sorted(failed, key=lambda scenario: (not scenario.required, scenario.hidden)))

    @property
    def fails(self) -> bool:
        """Whether the code is known not to pass, as a starter is. A stretch goal that is left does not count."""
        return not self.verdict.passed if self.verdict else self.untouched

    def has_said(self, paragraph: str) -> bool:
        return any(paragraph in turn.answer for turn in self.earlier)

    def words(self, text: Text) -> str:
        """An author's or the grader's words, as Markdown in the learner's language."""
        return from_plain(shortened(text.to(self.language), 900))

    @property
    def next_hint(self) -> str:
        hints = self.page.hints_html
        return from_html(hints[self.hints_taken]) if self.hints_taken < len(hints) else ""


def situation_of(user: User, lesson: Lesson, *, language: str, source: str | None) -> Situation:
    """Everything but the run. Without `source`, as from a browser with no JavaScript, the saved draft stands in."""
    library = library_for(user)
    readable = tuple(each for course in library.courses if access_to(user, course).read for each in course.lessons)
    answered = turns_of(user, lesson.id).exclude(answer="").reverse().values_list("question", "answer")
    earlier = tuple(PastTurn(*row) for row in answered[:_REMEMBERED_TURNS])
    situation = Situation(lesson, language, readable, library.glossary(language), earlier=earlier)
    if lesson.exercise is None:
        return situation
    if source is None:
        saved = current_draft(user, lesson.id) or latest_attempt(user, lesson.id)
        source = saved.source if saved else lesson.exercise.starter
    return replace(
        situation,
        source=normalised(source),
        hints_taken=hints_taken(user, lesson),
        solved=has_passed(user, lesson.id),
    )


def with_run(user: User, situation: Situation) -> Situation:
    """Add what the code does: the last Check if it was of this code, or else a Run, which costs the learner nothing."""
    exercise = exercise_of(situation.lesson)
    if exercise is None:
        return situation
    attempt = latest_attempt(user, situation.lesson.id)
    if attempt and attempt.exercise_digest == exercise.files.digest and normalised(attempt.source) == situation.source:
        verdict, checked = attempt.verdict, True
    elif (fresh := _run(user, exercise, situation.source)) and fresh.status != "unavailable":
        verdict, checked = fresh, False
    else:
        return replace(situation, sandbox_busy=bool(fresh and fresh.fault and fresh.fault.code == "busy"))
    mistakes = [] if situation.untouched else known_mistakes(exercise, verdict)
    likeness = closest_mistake(verdict, mistakes, checked=checked)
    return replace(situation, verdict=verdict, checked=checked, likeness=likeness)


def _run(user: User, exercise: Exercise, source: str) -> Verdict | None:
    key = f"tutor:run:{user.pk}:{exercise.files.digest}:{hashlib.sha256(source.encode()).hexdigest()}"
    if stored := cache.get(key):
        return Verdict.from_json(stored)
    if not ratelimit.allow(f"tutor:runs:{user.pk}", limit=RUNS_PER_MINUTE, per_seconds=60):
        return None
    verdict = service.run_visible(exercise, source)
    if verdict.status != "unavailable":
        cache.set(key, verdict.to_json(), _KEEP_RUN_SECONDS)
    return verdict


def _without_hidden(verdict: Verdict) -> Verdict:
    scenarios = tuple(
        replace(each, message=Text(), wire=(), output="", log="", fault=None) if each.hidden else each
        for each in verdict.scenarios
    )
    # A fault's message can quote the values that caused it.
    from_hidden = any(each.hidden and each.fault for each in verdict.scenarios)
    also_visible = any(each.fault == verdict.fault for each in scenarios)
    return replace(verdict, scenarios=scenarios, fault=None if from_hidden and not also_visible else verdict.fault)
