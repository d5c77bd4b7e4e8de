"""The periodic work on cohorts' records."""

from datetime import datetime

from academy.accounts.assignments import follow_courses
from academy.content.library import current_library
from academy.site.background import periodic


@periodic()
def keep_assignments_current(*, now: datetime) -> None:
    follow_courses(current_library(), now=now)
