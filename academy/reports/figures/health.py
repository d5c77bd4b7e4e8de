"""How each lesson is going, and which is most likely at fault."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from django.db.models import Count, QuerySet

from academy.progress.models import Answer, Attempt, HintUse, ProblemReport, SolutionReveal
from academy.progress.problems import open_reports
from academy.reports.figures.counting import Share
from academy.reports.figures.stuck import FAILURES
from academy.reports.scope import Scope

# In percent: from here on, the lesson is a likelier cause than its learners.
HARD_EXERCISE = 40
HARD_QUESTION = 60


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
    """All but `problems`, which must not be kept: an admin who resolves one expects it to go."""
    found = {lesson_id: Health(lesson_id) for lesson_id in lesson_ids}

    # Each grouping follows the columns of an index, so that the database neither sorts nor reads a table.
    checks = scope.work(Attempt.objects.filter(practice=False, ordinal__isnull=False), lesson_ids)
    for lesson_id, number, passed, count in checks.values_list("lesson_id", "ordinal", "passed").annotate(Count("pk")):
        health = found[lesson_id]
        health.tried += count if number == 1 else 0
        if passed and number:
            health.passes[number] = count
        elif number == FAILURES:
            health.failed_repeatedly = count

    answers = scope.work(Answer.objects.filter(first=True), lesson_ids)
    groups = answers.values_list("lesson_id", "question_id", "first", "correct").annotate(Count("pk"))
    for lesson_id, question_id, _first, correct, count in groups:
        so_far = found[lesson_id].misses.get(question_id, Share())
        found[lesson_id].misses[question_id] = Share(so_far.part + (0 if correct else count), so_far.whole + count)
    for health in found.values():
        _drop_removed_questions(scope, health)

    hints = scope.work(HintUse.objects.all(), lesson_ids).values_list("lesson_id", "number").annotate(Count("pk"))
    for lesson_id, hint, count in hints:
        found[lesson_id].hints[hint] = count
    reveals = scope.work(SolutionReveal.objects.all(), lesson_ids).values_list("lesson_id").annotate(Count("pk"))
    for lesson_id, count in reveals:
        found[lesson_id].reveals = count
    return found


def ranked_health(scope: Scope, lesson_ids: list[str]) -> list[Health]:
    """Worst first: hard exercises, hard questions, reported lessons, and then the rest."""
    found = scope.kept(health_of, lesson_ids)
    reported = problems_in(scope).filter(lesson_id__in=lesson_ids).order_by().values_list("lesson_id")
    for lesson_id, count in reported.annotate(Count("pk")):
        found[lesson_id].problems = count
    return _worst_first(found.values())


def problems_in(scope: Scope) -> QuerySet[ProblemReport]:
    return scope.work(open_reports())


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


def _drop_removed_questions(scope: Scope, health: Health) -> None:
    """Or a question that was taken out for being unfair would condemn its lesson for ever."""
    lesson = scope.library.lesson(health.lesson_id) if health.misses else None
    if lesson:
        asked = {question.id for question in lesson.page("en").questions}
        health.misses = {key: share for key, share in health.misses.items() if key in asked}


def _reaches(share: Share, percent: int) -> bool:
    return not share.is_small and (share.percent or 0) >= percent
