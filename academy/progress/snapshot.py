"""All that a lesson page shows of a learner, in one query.

This is the site's busiest read, and building its ten queries with the ORM takes far longer than running them. So it
is one statement of SQL that SQLite and PostgreSQL share, and a test holds it to the functions that it stands in for.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import connection

from academy.accounts.models import User
from academy.content.records import Lesson
from academy.progress.drafts import Rival, SavedDraft
from academy.progress.hints import hint_count, solution_is_open
from academy.progress.lives import Lives, lives_at
from academy.progress.standing import Standing, standing_from
from academy.progress.streaks import ActiveDay

_LEARNER = """
SELECT 'day', time_zone, '', CAST(goal_met AS INTEGER), CAST(day AS TEXT)
    FROM progress_activityday WHERE user_id = %(user)s
UNION ALL SELECT 'xp', '', '', SUM(amount), CAST(day AS TEXT)
    FROM progress_xpaward WHERE user_id = %(user)s GROUP BY day
UNION ALL SELECT 'lives', '', '', 0, CAST(full_at AS TEXT) FROM progress_lifemeter WHERE user_id = %(user)s
UNION ALL SELECT 'lives off', '', '', 0, ''
    FROM accounts_enrolment enrolment JOIN accounts_cohort cohort ON cohort.id = enrolment.cohort_id
    WHERE enrolment.user_id = %(user)s AND NOT cohort.lives_enabled
UNION ALL SELECT 'completion', lesson_id, '', 0, '' FROM progress_completion WHERE user_id = %(user)s
"""
_LESSON = """
UNION ALL SELECT 'answer', question_id, CAST(chosen AS TEXT), id, CAST(created_at AS TEXT)
    FROM progress_answer WHERE user_id = %(user)s AND lesson_id = %(lesson)s AND NOT in_review
UNION ALL SELECT 'draft', '', source, version, CAST(updated_at AS TEXT)
    FROM progress_draft WHERE user_id = %(user)s AND lesson_id = %(lesson)s
UNION ALL SELECT 'rival', '', rival.source, rival.id, CAST(rival.updated_at AS TEXT)
    FROM progress_rivaldraft rival JOIN progress_draft draft ON draft.id = rival.draft_id
    WHERE draft.user_id = %(user)s AND draft.lesson_id = %(lesson)s
UNION ALL SELECT CASE WHEN passed THEN 'pass' ELSE 'failure' END, '', '', COUNT(*), ''
    FROM progress_attempt WHERE user_id = %(user)s AND lesson_id = %(lesson)s GROUP BY passed
UNION ALL SELECT 'hint', '', '', 0, '' FROM progress_hintuse WHERE user_id = %(user)s AND lesson_id = %(lesson)s
UNION ALL SELECT 'reveal', '', '', 0, ''
    FROM progress_solutionreveal WHERE user_id = %(user)s AND lesson_id = %(lesson)s
"""


class _Row(NamedTuple):
    name: str
    text: str
    number: int
    time: str

    @property
    def moment(self) -> datetime:
        # Django keeps both databases in UTC, but only PostgreSQL says so.
        moment = datetime.fromisoformat(self.time)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Snapshot:
    # None for an anonymous reader.
    standing: Standing | None = None
    completed: frozenset[str] = frozenset()
    # The rest is about the lesson asked for.
    answers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    draft: SavedDraft | None = None
    attempts: int = 0
    passed: bool = False
    hints_taken: int = 0
    solution_revealed: bool = False
    may_see_solution: bool = False


def snapshot_of(user: User | AnonymousUser, lesson: Lesson | None, now: datetime) -> Snapshot:
    if not isinstance(user, User):
        return Snapshot()
    rows: defaultdict[str, list[_Row]] = defaultdict(list)
    with connection.cursor() as cursor:
        cursor.execute(
            _LEARNER + _LESSON if lesson else _LEARNER, {"user": user.pk, "lesson": lesson.id if lesson else ""}
        )
        for kind, *values in cursor.fetchall():
            rows[kind].append(_Row(*values))

    standing = _standing(user, rows, now)
    completed = frozenset(row.name for row in rows["completion"])
    if lesson is None:
        return Snapshot(standing, completed)
    passes, failures = (sum(row.number for row in rows[kind]) for kind in ("pass", "failure"))
    hints = min(len(rows["hint"]), hint_count(lesson))
    revealed = bool(rows["reveal"])
    return Snapshot(
        standing,
        completed,
        answers={row.name: tuple(json.loads(row.text)) for row in _oldest_first(rows["answer"])},
        draft=_draft(rows),
        attempts=passes + failures,
        passed=passes > 0,
        hints_taken=hints,
        solution_revealed=revealed,
        may_see_solution=solution_is_open(lesson, passed=passes > 0, revealed=revealed, failures=failures, hints=hints),
    )


def _standing(user: User, rows: Mapping[str, list[_Row]], now: datetime) -> Standing:
    days = [ActiveDay(date.fromisoformat(row.time), row.name, bool(row.number)) for row in rows["day"]]
    xp = {date.fromisoformat(row.time): row.number for row in rows["xp"]}
    full_at = rows["lives"][0].moment if rows["lives"] else None
    apply = settings.LIVES_ENABLED and (user.is_guest or not rows["lives off"])
    lives = lives_at(full_at, now) if apply else Lives(enabled=False)
    return standing_from(user, days, xp, lives, now)


def _draft(rows: Mapping[str, list[_Row]]) -> SavedDraft | None:
    if not rows["draft"]:
        return None
    (draft,) = rows["draft"]
    rivals = tuple(Rival(row.number, row.text, row.moment) for row in reversed(_oldest_first(rows["rival"])))
    return SavedDraft(draft.text, draft.number, draft.moment, rivals)


def _oldest_first(rows: list[_Row]) -> list[_Row]:
    return sorted(rows, key=lambda row: (row.moment, row.number))
