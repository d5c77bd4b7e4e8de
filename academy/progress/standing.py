"""Where a learner stands: XP, streak, daily goal, lives, and what to do next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from django.contrib.auth.models import AnonymousUser
from django.db.models import Sum

from academy.accounts.access import access_to
from academy.accounts.models import User
from academy.content.library import Library
from academy.content.records import Lesson
from academy.progress.lives import Lives, lives_of
from academy.progress.models import ActivityDay, Answer, Completion, Draft, XpAward
from academy.progress.streaks import ActiveDay, Streak, streak_date, streak_of, work_date


@dataclass(frozen=True)
class Standing:
    xp: int
    xp_today: int
    goal: int
    goal_met: bool
    streak: Streak
    lives: Lives
    today: date


def standing_of(user: User, now: datetime) -> Standing:
    return standing_from(user, active_days(user), xp_by_day(user), lives_of(user, now), now)


def standing_from(
    user: User, days: Sequence[ActiveDay], xp: Mapping[date, int], lives: Lives, now: datetime
) -> Standing:
    latest = max(days, default=None)
    today = work_date(now, user.time_zone, latest)
    return Standing(
        xp=sum(xp.values()),
        xp_today=xp.get(today, 0),
        goal=user.daily_goal,
        goal_met=xp.get(today, 0) >= user.daily_goal,
        streak=streak_of(days, streak_date(now, user.time_zone, latest)),
        lives=lives,
        today=today,
    )


def active_days(user: User) -> list[ActiveDay]:
    days = ActivityDay.objects.filter(user=user).order_by("day")
    return [ActiveDay(*row) for row in days.values_list("day", "time_zone", "goal_met", "created_at")]


def xp_by_day(user: User) -> dict[date, int]:
    return dict(XpAward.objects.filter(user=user).values_list("day").annotate(xp=Sum("amount")))


def completed_lesson_ids(user: User | AnonymousUser) -> frozenset[str]:
    if not isinstance(user, User):
        return frozenset()
    return frozenset(Completion.objects.filter(user=user).values_list("lesson_id", flat=True))


def continue_lesson(user: User | AnonymousUser, library: Library) -> Lesson | None:
    """The first unfinished lesson from the one last worked on. None before any work, and when nothing open is left."""
    if not isinstance(user, User):
        return None
    lessons = list(library.lessons)
    # Not every draft is a lesson's: the playground keeps them too.
    drafts = Draft.objects.filter(user=user, lesson_id__in=[lesson.id for lesson in lessons])
    latest_draft = drafts.order_by("-updated_at").values_list("updated_at", "lesson_id")[:1]
    answers = Answer.objects.filter(user=user, in_review=False).values_list("created_at", "lesson_id")
    completions = list(Completion.objects.filter(user=user).values_list("created_at", "lesson_id"))
    touched = [*latest_draft, *answers.order_by("-created_at")[:1], *completions]
    if not touched:
        return None
    _, latest_id = max(touched)
    start = next((index for index, lesson in enumerate(lessons) if lesson.id == latest_id), 0)
    done = {lesson_id for _, lesson_id in completions}
    closed: set[str] = set()
    for lesson in lessons[start:] + lessons[:start]:
        if lesson.id in done or lesson.course_id in closed:
            continue
        course = library.course(lesson.course_id)
        if course and access_to(user, course).practise:
            return lesson
        closed.add(lesson.course_id)
    return None
