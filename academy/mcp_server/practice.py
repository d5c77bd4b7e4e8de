"""Exercises, Checks, hints and progress, through the same actions as the lesson page."""

from typing import Annotated, Literal

from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from academy.accounts.access import library_for
from academy.accounts.models import User
from academy.content.records import Lesson
from academy.grading.exercise import Exercise
from academy.grading.lookup import exercise_of
from academy.grading.service import MAX_SOURCE_BYTES
from academy.grading.verdict import ScenarioResult
from academy.learn.workbench.refusals import too_fast
from academy.mcp_server.caller import Language, LessonId, current_request, in_django, learner, open_lesson, url_of
from academy.mcp_server.reading import as_markdown, readable_courses
from academy.progress import hints
from academy.progress.checks import CheckOutcome, check_from_elsewhere, risks_life
from academy.progress.drafts import current_draft
from academy.progress.lives import Lives, NoLivesError, lives_apply_to
from academy.progress.standing import completed_lesson_ids, continue_lesson, standing_of

Source = Annotated[str, Field(max_length=MAX_SOURCE_BYTES, description="The whole Python file, as text.")]


class Requirement(BaseModel):
    title: str
    expects: str
    required: bool = Field(description="False for a stretch goal, which never blocks a pass.")


class ExerciseText(BaseModel):
    task: str = Field(description="In Markdown.")
    file_name: str
    starter: str
    draft: str | None = Field(description="The learner's latest code, if they have any.")
    support_files: dict[str, str] = Field(description="Read-only files that the code can use, by name.")
    scenarios: list[Requirement]
    hints: int = Field(description="How many hints there are.")
    failure_costs_a_life: bool
    url: str


class ScenarioOutcome(BaseModel):
    title: str
    required: bool
    status: Literal["passed", "failed", "not_run"]
    feedback: str


class CheckResult(BaseModel):
    passed: bool
    scenarios: list[ScenarioOutcome]
    error: str | None = Field(description="What is wrong with the program itself, such as a syntax error.")
    xp_earned: int
    life_lost: bool
    lives_left: int | None = Field(description="Null where lives are off.")
    repeat: bool = Field(description="This code was the last one checked, so it was not counted again.")
    url: str


class Hints(BaseModel):
    hints: list[str] = Field(description="All that are open so far, in Markdown, the newest last.")
    remaining: int


class Progress(BaseModel):
    xp: int
    xp_today: int
    daily_goal: int
    streak_days: int
    lives_left: int | None = Field(description="Null where lives are off.")
    lessons_completed: int
    lessons_in_all: int
    next_lesson_id: str | None = Field(description="Where to go on. Null when everything is done.")


@in_django
def get_exercise(lesson_id: LessonId, language: Language = "") -> ExerciseText:
    """Get a lesson's exercise: its task, its starter file, what is graded and, with a token, the learner's draft."""
    lesson, exercise = _open_exercise(lesson_id)
    user, code = current_request().user, get_language()
    draft = current_draft(user, lesson.id) if isinstance(user, User) else None
    return ExerciseText(
        task=as_markdown(lesson.page(code).task_html),
        file_name=exercise.file_name,
        starter=exercise.files.starter,
        draft=draft.source if draft else None,
        support_files=dict(exercise.panes),
        scenarios=[
            Requirement(title=each.title.to(code), expects=each.expects.to(code), required=each.required)
            for each in exercise.scenarios
        ],
        hints=hints.hint_count(lesson),
        failure_costs_a_life=isinstance(user, User) and risks_life(user, lesson) and lives_apply_to(user),
        url=url_of(lesson),
    )


@in_django
def check_exercise(lesson_id: LessonId, source: Source, language: Language = "") -> CheckResult:
    """Grade the learner's code, as the site's Check button does. It needs a token.

    It records an attempt, makes the code their draft, and pays XP for a pass. In a lab, a failure costs a life. So call
    it only when the learner asks, with code that they wrote. Code that fails is a normal result, with `passed` false.
    """
    lesson, user = _open_exercise(lesson_id)[0], learner(writes=True)
    if too_fast(current_request(), "check"):
        raise ToolError(_("That was too many in one minute. Nothing was lost: wait a moment and try again."))
    try:
        outcome = check_from_elsewhere(user, lesson, source, language=get_language(), now=timezone.now())
    except NoLivesError as error:
        message = _("No lives are left. The code is saved. Minutes until the next life: %(minutes)s.")
        raise ToolError(message % {"minutes": error.lives.wait_minutes}) from None
    if outcome.verdict.status == "unavailable" and outcome.verdict.fault:
        raise ToolError(outcome.verdict.fault.message.to(get_language()))
    return _result(lesson, outcome)


@in_django
def take_hint(
    lesson_id: LessonId,
    number: Annotated[
        int | None, Field(ge=1, description="The hint wanted, so that a retry opens no more. Null for the next one.")
    ] = None,
    language: Language = "",
) -> Hints:
    """Open the learner's next hint for an exercise. It needs a token. Hints are free, and each says a little more."""
    lesson, user = _open_exercise(lesson_id)[0], learner(writes=True)
    taken = hints.take_hint(user, lesson, now=timezone.now(), number=number)
    opened = lesson.page(get_language()).hints_html[:taken]
    return Hints(hints=list(map(as_markdown, opened)), remaining=hints.hint_count(lesson) - taken)


@in_django
def my_progress() -> Progress:
    """Get the learner's XP, streak and lives, and the lesson to go on with. It needs a token."""
    user = learner()
    standing, completed = standing_of(user, timezone.now()), completed_lesson_ids(user)
    lessons = [lesson for course in readable_courses() for lesson in course.lessons]
    unfinished = [lesson for lesson in lessons if lesson.id not in completed]
    following = continue_lesson(user, library_for(user)) or next(iter(unfinished), None)
    return Progress(
        xp=standing.xp,
        xp_today=standing.xp_today,
        daily_goal=standing.goal,
        streak_days=standing.streak.length,
        lives_left=_left(standing.lives),
        lessons_completed=len(lessons) - len(unfinished),
        lessons_in_all=len(lessons),
        next_lesson_id=following.id if following else None,
    )


def _open_exercise(lesson_id: str) -> tuple[Lesson, Exercise]:
    lesson = open_lesson(lesson_id, practise=True)
    if lesson.exercise is None:
        raise ToolError(_("The lesson `%(id)s` has no exercise. Read it with read_lesson.") % {"id": lesson.id})
    if (exercise := exercise_of(lesson)) is None:
        raise ToolError(_("This exercise has a fault of ours. Try again later."))
    return lesson, exercise


def _result(lesson: Lesson, outcome: CheckOutcome) -> CheckResult:
    verdict = outcome.verdict
    # An exception's text may quote the values that caused it.
    is_hidden = any(result.hidden and result.fault == verdict.fault for result in verdict.failures)
    return CheckResult(
        passed=verdict.passed,
        scenarios=[
            ScenarioOutcome(
                title=each.title.to(get_language()),
                required=each.required,
                status=each.status,
                feedback=_feedback(each),
            )
            for each in verdict.scenarios
        ],
        error=verdict.fault.message.to(get_language()) if verdict.fault and not is_hidden else None,
        xp_earned=outcome.xp,
        life_lost=outcome.life_lost,
        lives_left=_left(outcome.lives),
        repeat=outcome.repeat,
        url=url_of(lesson),
    )


def _feedback(result: ScenarioResult) -> str:
    if result.status != "failed":
        return ""
    hidden = _("It passes with the visible values and fails with others, which are hidden. Think of the edge cases.")
    cause = hidden if result.hidden else result.message.to(get_language())
    return f"{cause} {_('Expected:')} {result.expects.to(get_language())} {result.why.to(get_language())}"


def _left(lives: Lives) -> int | None:
    return lives.count if lives.enabled else None
