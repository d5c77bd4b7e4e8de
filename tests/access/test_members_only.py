"""Marks are planted in each part of a course, and then looked for in the reply of every route."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from academy.accounts.models import Membership
from academy.content.library import current_library
from academy.progress.answers import answer_question
from academy.progress.hints import take_hint
from tests.access.routes import all_routes
from tests.progress.support import lock_course, pick
from tests.reports.support import check, lesson

TEXT = {"hiddenprose", "hiddenquestion"}
PRACTICE = {"hiddenstarter", "hiddensolution", "hiddenscenario", "hiddenhint"}
READING = {
    "lesson",
    "lesson_link",
    "lesson_image",
    "lesson_file",
    "lesson_answer",
    "review_answer",
    "mark_read",
    "report_problem",
}
QUERIES = {"search": "?q=zebra", "playground": "?lesson=hello&sample=0", "playground_job": "?lesson=hello&sample=0"}


@pytest.fixture
def planted(address, lessons_dir, cast):
    """The guest and the learner worked on the course while it was open."""
    folder = lessons_dir / "basics" / "02-divide"

    def plant(path, pattern, replacement):
        text, found = re.subn(pattern, replacement, path.read_text(), count=1)
        assert found, pattern
        path.write_text(text)

    plant(folder / "en.md", r"<!-- question .*-->\n", r"A zebra, hiddenprose.\n\n\g<0>hiddenquestion ")
    plant(folder / "en.md", r"(?s)## Hints.*?\n(1\.|-) ", r"\g<0>hiddenhint ")
    plant(folder / "starter.py", r"\Z", "# hiddenstarter\n")
    plant(folder / "solution.py", r"\Z", "# hiddensolution\n")
    plant(folder / "scenarios.toml", "An ordinary division", "hiddenscenario")
    plant(folder.parent / "01-hello" / "en.md", r"```python.*\n", r"\g<0># hiddenprose\n")
    current_library().refresh()
    divide, then = lesson("divide"), timezone.now() - timedelta(days=30)
    question = divide.page("en").questions[0]
    for user in (cast["guest"], cast["learner"]):
        answer_question(user, divide, question, pick(question, right=False), language="en", now=then)
        take_hint(user, divide, now=then)
        check(user, "divide", then, "pass")


@pytest.fixture
def walk(planted, address, visit):
    def replies(user):
        for route in all_routes():
            if route.policy in ("everyone", "guests and accounts", "whoever has saved work"):
                path = address(route) + QUERIES.get(route.name, "")
                reply = visit(user, "GET", path)
                yield route, visit(user, "POST", path) if reply.status_code == 405 else reply

    return lambda user: list(replies(user))


def marks_in(replies):
    return {(route.name, mark) for route, reply in replies for mark in TEXT | PRACTICE if mark in reply.body}


def let_through(replies):
    about_it = [(route, reply) for route, reply in replies if "lesson_id" in route.parameters or route.name == "draft"]
    return {route.name for route, reply in about_it if reply.status_code != 403}


def test_a_member_finds_every_mark(walk, cast, lessons_dir):
    lock_course(lessons_dir, "basics")
    Membership.objects.create(user=cast["learner"])
    found = marks_in(walk(cast["learner"]))
    assert {mark for _route, mark in found} == TEXT | PRACTICE
    assert {"lesson", "search", "review", "playground", "workbench_solution"} <= {route for route, _mark in found}


@pytest.mark.parametrize("who", ["visitor", "guest", "learner"])
def test_a_members_course_is_closed_on_every_route(who, walk, cast, lessons_dir):
    lock_course(lessons_dir, "basics")
    replies = walk(cast[who])
    assert marks_in(replies) == set()
    # The permanent link only redirects, to a refusal that shows the outline and the way in.
    assert let_through(replies) == {"lesson_link"}
    assert "Dividing by zero" in next(reply.body for route, reply in replies if route.name == "lesson")


def test_public_text_opens_the_text_and_nothing_else(walk, cast, lessons_dir):
    lock_course(lessons_dir, "basics", public_text=True)
    replies = walk(cast["learner"])
    assert {mark for _route, mark in marks_in(replies)} == TEXT
    assert let_through(replies) == READING
