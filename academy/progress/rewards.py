"""XP, completions and streak days. Callers hold the learner's lock, and a repeated call pays nothing."""

from collections.abc import Iterable
from datetime import date, datetime

from django.db.models import Sum

from academy.accounts.models import User
from academy.content.library import current_library
from academy.progress.certificates import award_certificates
from academy.progress.models import ActivityDay, Attempt, Completion, SolutionReveal, XpAward
from academy.progress.storage import locked
from academy.progress.streaks import ActiveDay, local_time, work_date

Reason = XpAward.Reason

XP = {
    Reason.PASS: 10,
    Reason.UNAIDED: 10,
    Reason.FIRST_TRY: 10,
    Reason.STRETCH: 10,
    Reason.LESSON: 10,
    Reason.ANSWER: 2,
    Reason.FIRST_ANSWER: 3,
    Reason.REVIEW: 2,
}


def day_of(user: User, now: datetime) -> date:
    """The day of the learner's calendar that work done at `now` counts for."""
    days = ActivityDay.objects.filter(user=user, created_at__lte=now).order_by("-day")
    latest = days.values_list("day", "time_zone").first()
    return work_date(now, user.time_zone, ActiveDay(*latest) if latest else None)


def reward(user: User, lesson_id: str, reasons: Iterable[Reason], *, item: str = "", day: date, now: datetime) -> int:
    """Pay whichever of `reasons` has not been paid, count the day as active, and return the XP paid."""
    paid = set(XpAward.objects.filter(user=user, lesson_id=lesson_id, item=item).values_list("reason", flat=True))
    awards = XpAward.objects.bulk_create(
        XpAward(user=user, lesson_id=lesson_id, reason=reason, item=item, amount=XP[reason], day=day, created_at=now)
        for reason in reasons
        if reason not in paid
    )
    _record_activity(user, day, now)
    return sum(award.amount for award in awards)


def xp_paid_at(user: User, lesson_id: str, moment: datetime) -> int:
    """What the attempt or answer of that moment earned, to show again when it is sent twice."""
    awards = XpAward.objects.filter(user=user, lesson_id=lesson_id, created_at=moment)
    return sum(awards.values_list("amount", flat=True))


def reward_pass(attempt: Attempt) -> int:
    """Give all that a passing attempt earns, dated when it was made."""
    user, lesson_id, made_at = attempt.user, attempt.lesson_id, attempt.created_at
    reasons = [Reason.STRETCH] if attempt.bonus else []
    if not attempt.practice:
        reasons.append(Reason.PASS)
        if not SolutionReveal.objects.filter(user=user, lesson_id=lesson_id, created_at__lte=made_at).exists():
            reasons += [Reason.UNAIDED, Reason.FIRST_TRY] if attempt.ordinal == 1 else [Reason.UNAIDED]
    complete(user, lesson_id, made_at)
    return reward(user, lesson_id, reasons, day=attempt.day, now=made_at)


def complete(user: User, lesson_id: str, now: datetime) -> bool:
    """Record the lesson as complete since `now` at the latest, and say whether that is news."""
    completions = Completion.objects.filter(user=user)
    completed = dict(completions.values_list("lesson_id", "created_at"))
    if lesson_id in completed:
        if now < completed[lesson_id]:
            completions.filter(lesson_id=lesson_id).update(created_at=now)
        return False
    Completion.objects.create(user=user, lesson_id=lesson_id, created_at=now)
    library = current_library()
    for course in library.courses:
        if {each.id for each in course.lessons} - completed.keys() == {lesson_id}:
            award_certificates(user, library, [course])
    return True


def apply_settings(user: User, now: datetime) -> None:
    """Judge today by the learner's new daily goal, and note their new time zone. Past goals stay as they were."""
    with locked(user):
        if latest := ActivityDay.objects.filter(user=user).order_by("day").last():
            if latest.day == day_of(user, now):
                latest.goal_met = _meets_goal(user, latest.day)
            latest.time_zone = _further_west(latest.time_zone, user.time_zone, now)
            latest.save()


def _record_activity(user: User, day: date, now: datetime) -> None:
    activity = ActivityDay.objects.filter(user=user, day=day).first()
    activity = activity or ActivityDay(user=user, day=day, time_zone=user.time_zone, created_at=now)
    activity.created_at = min(activity.created_at, now)
    activity.time_zone = _further_west(activity.time_zone, user.time_zone, now)
    activity.goal_met = activity.goal_met or _meets_goal(user, day)
    activity.save()


def _meets_goal(user: User, day: date) -> bool:
    earned: int = XpAward.objects.filter(user=user, day=day).aggregate(xp=Sum("amount", default=0))["xp"]
    return earned >= user.daily_goal


def _further_west(zone: str, other: str, now: datetime) -> str:
    return other if local_time(now, other) < local_time(now, zone) else zone
