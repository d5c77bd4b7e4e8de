"""What a cohort sends out in the background: its marks to an LMS, and its mail."""

from datetime import datetime

from academy.accounts.models import LmsCourse
from academy.classroom.lms.scores import IN_USE, send_scores
from academy.classroom.reminders import letters
from academy.site.background import periodic


@periodic()
def send_marks(*, now: datetime) -> None:
    courses = LmsCourse.objects.all()
    send_scores(courses if now.minute == 0 else courses.filter(last_used_at__gt=now - IN_USE), now=now)


@periodic()
def send_mail(*, now: datetime) -> None:
    letters.send_letters(now=now)


@periodic(minute="5")
def remind_of_deadlines(*, now: datetime) -> None:
    letters.queue_deadline_reminders(now=now)
    letters.forget_old_letters(now=now)
