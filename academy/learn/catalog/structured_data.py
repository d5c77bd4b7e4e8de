"""What search engines are told of a page, in schema.org's terms."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils.translation import get_language

from academy.content.records import Course, Lesson, Page
from academy.learn.addresses import course_url, lesson_url
from academy.learn.lessons.faq import Entry

_CONTEXT = {"@context": "https://schema.org"}


def catalog_data(origin: str, courses: Sequence[Course]) -> dict[str, Any]:
    items = [
        {"@type": "ListItem", "position": position, "item": _course(origin, course)}
        for position, course in enumerate(courses, start=1)
    ]
    return _CONTEXT | {"@type": "ItemList", "itemListElement": items}


def course_data(origin: str, course: Course) -> dict[str, Any]:
    pages = [(lesson, lesson.page(get_language())) for lesson in course.lessons]
    return {
        **_CONTEXT,
        **_course(origin, course),
        "hasCourseInstance": {
            "@type": "CourseInstance",
            "courseMode": "Online",
            "courseWorkload": f"PT{sum(page.minutes for _, page in pages)}M",
        },
        "hasPart": [_lesson(origin, lesson, page) for lesson, page in pages],
    }


def lesson_data(origin: str, course: Course, lesson: Lesson, page: Page, faq: Sequence[Entry]) -> list[dict[str, Any]]:
    questions = [
        {"@type": "Question", "name": entry.question, "acceptedAnswer": {"@type": "Answer", "text": entry.answer_html}}
        for entry in faq
    ]
    return [
        {**_CONTEXT, **_course(origin, course), "hasPart": _lesson(origin, lesson, page)},
        {**_CONTEXT, "@type": "FAQPage", "mainEntity": questions},
    ]


def _course(origin: str, course: Course) -> dict[str, Any]:
    language = get_language()
    return {
        "@type": "Course",
        "name": course.title.to(language),
        "description": (course.promise or course.title).to(language),
        "url": origin + course_url(course),
        "inLanguage": language,
        "educationalLevel": course.level,
        "isAccessibleForFree": course.audience in ("open", "signed-in"),
        "provider": {"@type": "Organization", "name": settings.SITE_NAME, "url": f"{origin}/"},
    }


def _lesson(origin: str, lesson: Lesson, page: Page) -> dict[str, Any]:
    return {
        "@type": "LearningResource",
        "name": page.title,
        "description": page.promise,
        "url": origin + lesson_url(lesson),
        "inLanguage": page.language,
        "timeRequired": f"PT{page.minutes}M",
    }
