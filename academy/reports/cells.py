"""How values look on the screen, and the columns that several tables share."""

from collections.abc import Callable
from datetime import date, datetime
from html import unescape

from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format, number_format
from django.utils.html import format_html, strip_tags
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from academy.accounts.models import Cohort, User
from academy.content.library import Library
from academy.content.records import Lesson
from academy.grading.exercise import ExerciseError, load_exercise
from academy.progress.attempts import failing_scenario_ids
from academy.reports import charts
from academy.reports.shares import Share
from academy.reports.tables import Column, Row, Value


def shown(value: Value) -> SafeString:
    match value:
        case bool():
            value = _("Yes") if value else _("No")
        case int():
            value = grouped(value)
        case None | Share(whole=0):
            return format_html('<span class="muted">{}</span>', "—")
        case Share():
            return _share(value)
        case datetime():
            return _time(value, date_format(timezone.localtime(value), "j M Y, H:i"))
        case date():
            return _time(value, date_format(value, "j M Y"))
    return format_html("{}", value)


def day_and_month(day: date) -> str:
    return date_format(day, "j M")


def grouped(count: int) -> str:
    return number_format(count, force_grouping=True)


def link(url: str, text: str) -> SafeString:
    return format_html('<a href="{}">{}</a>', url, text)


def badge(text: str, tone: str = "") -> SafeString:
    return format_html('<span class="badge{}">{}</span>', tone and f" badge-{tone}", text)


def noted(main: str, note: str) -> SafeString:
    return format_html('{}<span class="cell-note">{}</span>', main, note) if note else format_html("{}", main)


def plain(html: str) -> str:
    return " ".join(unescape(strip_tags(html)).split())


def learner_columns(learner: Callable[[Row], User], *, sort: str = "") -> list[Column[Row]]:
    def html(row: Row) -> SafeString:
        user = learner(row)
        name = shown(user.name) if user.has_role else link(reverse("report_learner", args=[user.pk]), user.name)
        if user.is_simulated:
            name = format_html("{} {}", name, badge(_("Simulated")))
        if not user.is_active:
            name = format_html("{} {}", name, badge(_("Switched off"), "danger"))
        return noted(name, user.email or "" if user.display_name else "")

    return [
        Column(_("Learner"), lambda row: learner(row).name, html, sort=sort),
        Column(_("Email"), lambda row: learner(row).email, on_screen=False),
        Column(_("Simulated"), lambda row: learner(row).is_simulated, on_screen=False),
    ]


def last_seen_column(
    person: Callable[[Row], User], *, sort: str = "", worked_on: Callable[[Row], date | None] = lambda _row: None
) -> Column[Row]:
    """The date is the person's own, like those of their work, and is never before the day that they `worked_on`."""

    def day(row: Row) -> date | None:
        user = person(row)
        has_come = user.last_login or user.is_simulated or user.is_guest
        visited_on = timezone.localdate(user.last_seen, user.zone) if has_come else None
        return max(filter(None, [visited_on, worked_on(row)]), default=None)

    def html(row: Row) -> SafeString:
        return shown(day(row)) if day(row) else format_html('<span class="muted">{}</span>', _("Never signed in"))

    return Column(_("Last seen"), day, html, sort=sort)


def lesson_title(library: Library, lesson_id: str) -> str:
    """Work outlives its lesson, which then goes by its id."""
    lesson = library.listed(lesson_id)
    return lesson.title.to(get_language()) if lesson else lesson_id


def lesson_url(lesson_id: str, cohort: Cohort | None = None) -> str:
    return reverse("report_lesson", args=[lesson_id], query={"cohort": cohort.pk} if cohort else None)


def lesson_column(library: Library, lesson_id: Callable[[Row], str], cohort: Cohort | None = None) -> Column[Row]:
    def html(row: Row) -> SafeString:
        title = lesson_title(library, lesson_id(row))
        return link(lesson_url(lesson_id(row), cohort), title) if library.listed(lesson_id(row)) else shown(title)

    return Column(_("Lesson"), lambda row: lesson_title(library, lesson_id(row)), html)


def scenario_title(lesson: Lesson | None, scenario_id: str) -> str:
    try:
        scenarios = load_exercise(lesson.exercise).scenarios if lesson and lesson.exercise else ()
    except ExerciseError:
        scenarios = ()
    titles = (scenario.title.to(get_language()) for scenario in scenarios if scenario.id == scenario_id)
    return next(titles, scenario_id).replace("`", "")


def failing(lesson: Lesson | None, signature: str) -> str:
    """A signature in words."""
    titles = [scenario_title(lesson, scenario_id) for scenario_id in failing_scenario_ids(signature)]
    return " · ".join(titles) or _("The code does not run")


def _time(value: date, text: str) -> SafeString:
    return format_html('<time datetime="{}">{}</time>', value.isoformat(), text)


def _share(share: Share) -> SafeString:
    counts = _("%(part)s of %(whole)s") % {"part": grouped(share.part), "whole": grouped(share.whole)}
    return format_html(
        '<span class="share"><strong>{}%</strong> <span class="muted">{}</span>{}{}</span>',
        share.percent,
        counts,
        charts.bar(share),
        format_html('<span class="small-sample">{}</span>', _("Small sample")) if share.is_small else "",
    )
