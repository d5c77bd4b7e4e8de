"""How each lesson is going, and which is most likely at fault."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from django.db.models import Count, QuerySet

from academy.progress.models import ProblemReport
from academy.progress.problems import open_reports
from academy.progress.summaries.facts import Kind
from academy.reports.figures.counting import Share
from academy.reports.scope import Scope

# In percent: from here on, the lesson is a likelier cause than its learners.
HARD_EXERCISE = 40
HARD_QUESTION = 60

_SIGNS_OF_TROUBLE = (Kind.TRIED, Kind.STRUGGLED, Kind.ANSWERED, Kind.MISSED)


@dataclass
class Health:
    lesson_id: str
    # Learners who made a Check that counts, and those whose first FAILURES such Checks all failed.
    tried: int = 0
    failed_repeatedly: int = 0
    # By the number of the Check, how many learners first passed with it.
    passes: dict[int, int] = field(default_factory=dict)
    # By question id, the first answers that were wrong.
    misses: dict[str, Share] = field(default_factory=dict)
    # By the number of the hint, how many learners opened it.
    hints: dict[int, int] = field(default_factory=dict)
    reveals: int = 0
    problems: int = 0

    @property
    def first_try(self) -> Share:
        return Share(self.passes.get(1, 0), self.tried)

    @property
    def passed(self) -> Share:
        return Share(sum(self.passes.values()), self.tried)

    @property
    def struggled(self) -> Share:
        return Share(self.failed_repeatedly, self.tried)

    @property
    def checks_to_pass(self) -> int | None:
        """The median, or the lower of two middle values."""
        numbers = sorted(self.passes)
        so_far = accumulate(self.passes[number] for number in numbers)
        return next((n for n, count in zip(numbers, so_far, strict=True) if 2 * count >= self.passed.part), None)

    @property
    def hardest_question(self) -> Share:
        return max(self.misses.values(), key=lambda share: (share.at_least, share.whole), default=Share())

    @property
    def has_hard_exercise(self) -> bool:
        return _reaches(self.struggled, HARD_EXERCISE)

    @property
    def has_hard_question(self) -> bool:
        return _reaches(self.hardest_question, HARD_QUESTION)

    @property
    def needs_attention(self) -> bool:
        return self.has_hard_exercise or self.has_hard_question or self.problems > 0


def health_of(scope: Scope, lesson_ids: list[str]) -> dict[str, Health]:
    return _health_from(scope, lesson_ids, (*_SIGNS_OF_TROUBLE, Kind.PASSED, Kind.HINTED, Kind.REVEALED))


def suspects_in(scope: Scope) -> list[Health]:
    """The lessons that need attention, worst first, with only the figures that say why."""
    found = _health_from(scope, scope.lesson_ids, _SIGNS_OF_TROUBLE).values()
    return _worst_first(health for health in found if health.needs_attention)


def ranked_health(scope: Scope, lesson_ids: list[str]) -> list[Health]:
    """Worst first: hard exercises, hard questions, reported lessons, and then the rest."""
    return _worst_first(health_of(scope, lesson_ids).values())


def problems_in(scope: Scope) -> QuerySet[ProblemReport]:
    return scope.theirs(open_reports())


def _health_from(scope: Scope, lesson_ids: list[str], kinds: Iterable[Kind]) -> dict[str, Health]:
    found = {lesson_id: Health(lesson_id) for lesson_id in lesson_ids}
    counts = {fact: len(learners) for fact, learners in scope.sets(*kinds, lesson_ids=lesson_ids)}
    for fact, count in counts.items():
        health = found[fact.lesson_id]
        match fact.kind:
            case Kind.TRIED:
                health.tried = count
            case Kind.STRUGGLED:
                health.failed_repeatedly = count
            case Kind.PASSED:
                health.passes[int(fact.subject)] = count
            case Kind.HINTED:
                health.hints[int(fact.subject)] = count
            case Kind.REVEALED:
                health.reveals = count
            case Kind.ANSWERED if _is_asked(scope, fact.lesson_id, fact.subject):
                health.misses[fact.subject] = Share(counts.get(fact._replace(kind=Kind.MISSED), 0), count)
    for lesson_id, count in problems_in(scope).order_by().values_list("lesson_id").annotate(Count("pk")):
        if lesson_id in found:
            found[lesson_id].problems = count
    return found


def _worst_first(lessons: Iterable[Health]) -> list[Health]:
    def trouble(health: Health) -> tuple[float, ...]:
        return (
            health.has_hard_exercise * health.struggled.at_least,
            health.has_hard_question * health.hardest_question.at_least,
            health.problems,
            health.struggled.at_least,
            health.tried,
        )

    return sorted(lessons, key=trouble, reverse=True)


def _is_asked(scope: Scope, lesson_id: str, question_id: str) -> bool:
    """Or a question that was taken out for being unfair would condemn its lesson for ever."""
    lesson = scope.library.listed(lesson_id)
    return lesson is None or any(question.id == question_id for question in lesson.page("en").questions)


def _reaches(share: Share, percent: int) -> bool:
    return not share.is_small and (share.percent or 0) >= percent
