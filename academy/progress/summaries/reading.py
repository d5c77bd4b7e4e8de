"""Working out the summary of some learners from their work. Nothing here writes."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Q

from academy.progress.models import ActivityDay, Answer, Attempt, Completion, HintUse, SolutionReveal, XpAward
from academy.progress.streaks import ActiveDay, streak_of
from academy.progress.summaries.days import entry, span_of
from academy.progress.summaries.facts import FAILURES, WHOLE_SITE, Fact, Kind

_COMPLETING = (XpAward.Reason.LESSON, XpAward.Reason.PASS)


class Work(NamedTuple):
    """The columns of a LatestWork."""

    worked_at: datetime
    failing_since: datetime | None = None
    latest_failure_id: int | None = None


class StreakEnd(NamedTuple):
    """The columns of a LatestStreak."""

    length: int
    time_zone: str
    lasts_until: date


@dataclass
class Summary:
    """Each key begins with a user's id or, for a fact about a day, their entry."""

    facts: set[tuple[int, Fact]] = field(default_factory=set)
    work: dict[tuple[int, str], Work] = field(default_factory=dict)
    streaks: dict[int, StreakEnd] = field(default_factory=dict)

    def note(self, user: int, kind: Kind, lesson_id: str, subject: object = "", detail: object = "") -> None:
        self.facts.add((user, Fact(kind, lesson_id, str(subject), str(detail))))

    def note_day(self, user: int, kind: Kind, lesson_id: str, day: date, detail: object = "") -> None:
        self.note(entry(user, day), kind, lesson_id, span_of(day), detail)

    def note_work(self, user: int, lesson_id: str, moment: datetime) -> None:
        known = self.work.get((user, lesson_id))
        if known is None:
            self.note(user, Kind.STARTED, lesson_id)
            self.work[user, lesson_id] = Work(moment)
        elif known.worked_at < moment:
            self.work[user, lesson_id] = known._replace(worked_at=moment)

    def note_days(self, days: Iterable[tuple[int, str, date]]) -> None:
        for user, lesson_id, day in set(days):
            self.note_day(user, Kind.ACTIVE_ON, lesson_id, day)
            self.note_day(user, Kind.ACTIVE_ON, WHOLE_SITE, day)


def summary_of(user_ids: Collection[int], lesson_id: str | None = None) -> Summary:
    """With `lesson_id`, it may leave out whatever work on that lesson cannot change."""
    people, lesson = Q(user__in=user_ids), Q(lesson_id=lesson_id) if lesson_id else Q()
    summary = Summary()
    _read_answers(summary, people & lesson)
    _read_help(summary, people & lesson)
    _read_checks(summary, people & lesson)
    _read_awards(summary, people & (lesson | Q(reason__in=_COMPLETING)) if lesson_id else people)
    _read_streaks(summary, people)
    return summary


def _read_answers(summary: Summary, where: Q) -> None:
    columns = ("user", "lesson_id", "created_at", "question_id", "first", "correct", "chosen")
    for user, lesson_id, moment, question, first, correct, chosen in Answer.objects.filter(where).values_list(*columns):
        summary.note_work(user, lesson_id, moment)
        if first:
            summary.note(user, Kind.ANSWERED, lesson_id, question)
            summary.note(user, Kind.CHOSE, lesson_id, question, json.dumps(chosen))
        if first and not correct:
            summary.note(user, Kind.MISSED, lesson_id, question)


def _read_help(summary: Summary, where: Q) -> None:
    for user, lesson_id, number in HintUse.objects.filter(where).values_list("user", "lesson_id", "number"):
        summary.note(user, Kind.HINTED, lesson_id, number)
    for user, lesson_id in SolutionReveal.objects.filter(where).values_list("user", "lesson_id"):
        summary.note(user, Kind.REVEALED, lesson_id)


def _read_checks(summary: Summary, where: Q) -> None:
    columns = ("user", "lesson_id", "day", "pk", "created_at", "passed", "practice", "ordinal", "signature")
    checks = Attempt.objects.filter(where).values_list(*columns)
    failures: defaultdict[tuple[int, str], list[tuple[datetime, int]]] = defaultdict(list)
    times: Counter[tuple[int, str, str]] = Counter()
    for user, lesson_id, _day, pk, moment, passed, practice, ordinal, signature in checks:
        summary.note_work(user, lesson_id, moment)
        if practice:
            continue
        if ordinal == 1:
            summary.note(user, Kind.TRIED, lesson_id)
        if passed:
            summary.note(user, Kind.PASSED, lesson_id, ordinal)
            continue
        if ordinal == FAILURES:
            summary.note(user, Kind.STRUGGLED, lesson_id)
        times[user, lesson_id, signature] += 1
        summary.note(user, Kind.FAILED, lesson_id, times[user, lesson_id, signature], signature)
        failures[user, lesson_id].append((moment, pk))
    summary.note_days(row[:3] for row in checks)

    for user, lesson_id, moment in Completion.objects.filter(where).values_list("user", "lesson_id", "created_at"):
        summary.note_work(user, lesson_id, moment)
        summary.note(user, Kind.COMPLETED, lesson_id)
        failures.pop((user, lesson_id), None)
    for place, failed in failures.items():
        if len(failed) >= FAILURES:
            failed.sort()
            summary.work[place] = Work(summary.work[place].worked_at, failed[-FAILURES][0], failed[-1][1])


def _read_awards(summary: Summary, where: Q) -> None:
    awards = XpAward.objects.filter(where).values_list("user", "lesson_id", "day", "reason")
    summary.note_days(row[:3] for row in awards)
    # The ledger, unlike a Completion, records the learner's own date. A lesson that gained an exercise pays twice.
    completed: dict[tuple[int, str], date] = {}
    for user, lesson_id, day, reason in awards:
        if reason == XpAward.Reason.LESSON or (reason == XpAward.Reason.PASS and (user, lesson_id) not in completed):
            completed[user, lesson_id] = day
    for (user, lesson_id), day in completed.items():
        summary.note_day(user, Kind.COMPLETED_ON, lesson_id, day)
    for (user, day), count in Counter((user, day) for (user, _lesson), day in completed.items()).items():
        for power in range(count.bit_length()):
            if count & 2**power:
                summary.note_day(user, Kind.COMPLETED_ON, WHOLE_SITE, day, 2**power)


def _read_streaks(summary: Summary, where: Q) -> None:
    rows = ActivityDay.objects.filter(where).order_by("user", "day").values_list("user", "day", "time_zone", "goal_met")
    for user, history in groupby(rows, itemgetter(0)):
        days = [ActiveDay(*row[1:]) for row in history]
        streak = streak_of(days, days[-1].day)
        # Each freeze bridges a day, and the day after those is not missed until it is over.
        lasts_until = days[-1].day + timedelta(days=streak.freezes + 1)
        summary.streaks[user] = StreakEnd(streak.length, days[-1].time_zone, lasts_until)
