"""A lesson's frequently asked questions: the author's, and then five answered from its own data."""

from dataclasses import dataclass

from django.utils.html import format_html, format_html_join
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from academy.content.library import Library
from academy.content.records import Course, Lesson, Page
from academy.learn.addresses import course_url


@dataclass(frozen=True)
class Entry:
    question: str
    answer_html: str
    anchor: str = ""


def faq_of(library: Library, course: Course, lesson: Lesson, page: Page) -> list[Entry]:
    return [
        *(Entry(entry.heading, entry.html, entry.anchor) for entry in page.faq),
        Entry(_("Is this lesson free?"), _paragraph(_who_may_take(course))),
        Entry(_("What will I learn?"), _what_it_teaches(page)),
        Entry(_("Do I need experience?"), _experience(library, course, lesson)),
        Entry(_("How long does it take?"), _paragraph(_duration(course, lesson, page))),
        Entry(_("Can I run code?"), _paragraph(_running(lesson, page))),
    ]


def _paragraph(text: str) -> str:
    return format_html("<p>{}</p>", text)


def _who_may_take(course: Course) -> str:
    match course.audience, course.public_text:
        case "open", _any:
            return _("Yes. You can read it, answer its questions and do its practice without an account.")
        case "signed-in", True:
            return _("Yes. Anyone can read the full text. The exercises and the tutor need a free account.")
        case "signed-in", False:
            return _("Yes, with a free account.")
        case "assigned", _any:
            return _("This course is open only to the cohorts that it is assigned to.")
        case _audience, True:
            return _("Anyone can read the full text. The exercises and the tutor are for members.")
        case _:
            return _("This course is for members. An admin of this site grants membership.")


def _what_it_teaches(page: Page) -> str:
    headings = format_html_join("", "<li>{}</li>", ([section.heading] for section in page.sections if section.heading))
    promise = _paragraph(page.promise or page.title)
    return format_html("{}<ul>{}</ul>", promise, headings) if headings else promise


def _experience(library: Library, course: Course, lesson: Lesson) -> str:
    level = {
        "beginner": _("You need basic Python: functions, dictionaries and exceptions."),
        "intermediate": _("You should be at ease with Python, and know what an MCP tool is."),
        "advanced": _("You should be at ease with Python, async included, and have written an MCP server."),
    }[course.level]
    if lesson.position > 1:
        level += " " + _("It follows on from the earlier lessons of this course.")
    earlier = filter(None, map(library.course, course.prerequisites))
    links = format_html_join(
        ", ", '<a href="{}">{}</a>', ((course_url(each), each.title.to(get_language())) for each in earlier)
    )
    return format_html("<p>{} {} {}.</p>", level, _("Best taken after:"), links) if links else _paragraph(level)


def _duration(course: Course, lesson: Lesson, page: Page) -> str:
    total = sum(each.minutes + each.exercise_minutes for each in course.lessons)
    if lesson.exercise_minutes:
        return _(
            "About %(minutes)d minutes to read, and %(exercise)d for the exercise."
            " The whole course takes about %(total)d."
        ) % {"minutes": page.minutes, "exercise": lesson.exercise_minutes, "total": total}
    return ngettext(
        "About %(minutes)d minute. The whole course takes about %(total)d.",
        "About %(minutes)d minutes. The whole course takes about %(total)d.",
        page.minutes,
    ) % {"minutes": page.minutes, "total": total}


def _running(lesson: Lesson, page: Page) -> str:
    if lesson.exercise:
        return _("Yes. The exercise runs your Python on the official MCP SDK, with nothing to install.")
    if page.samples:
        return _("Yes. This lesson has no exercise, but its samples open in the playground, with nothing to install.")
    return _("This lesson has no exercise, but you can run a server of your own in the playground at any time.")
