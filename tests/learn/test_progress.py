"""What the pages read of a learner, and what that costs."""

import shutil

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from academy.accounts.models import Cohort
from academy.content.library import current_library
from academy.progress.answers import answer_question
from academy.progress.drafts import save_draft
from academy.progress.hints import take_hint
from academy.progress.models import Completion
from tests.accounts.support import browser_of
from tests.progress.support import at, pick
from tests.reports.support import check, lesson

DIVIDE = "/en/courses/basics/divide/"


def queries_for(browser, path):
    browser.get(path)
    with CaptureQueriesContext(connection) as queries:
        assert browser.get(path).status_code == 200
    return len(queries)


def test_a_reader_with_no_session_costs_no_query(client, db):
    assert queries_for(client, DIVIDE) == 0


@pytest.mark.parametrize("path", [DIVIDE, "/en/courses/basics/", "/en/"])
def test_queries_grow_with_neither_history_nor_lessons(learner, lessons_dir, path):
    browser, divide = browser_of(learner), lesson("divide")
    question = divide.page("en").questions[0]
    Cohort.objects.create(name="First class").enrolments.create(user=learner)
    Completion.objects.create(user=learner, lesson_id="hello", created_at=at(days=0))
    before = queries_for(browser, path)

    for day in range(12):
        copy = shutil.copytree(lessons_dir / "basics/01-hello", lessons_dir / f"basics/{10 + day}-copy-{day}")
        for page in copy.glob("*.md"):
            page.write_text(page.read_text().replace("id: hello", f"id: copy-{day}"))
        Completion.objects.create(user=learner, lesson_id=f"copy-{day}", created_at=at(days=day))
        check(learner, "divide", at(days=day), "pass" if day % 2 else "zero")
        answer_question(learner, divide, question, pick(question, right=day > 10), language="en", now=at(days=day))
        save_draft(learner, "divide", f"# {day}", base_version=0, now=timezone.now())
        take_hint(learner, divide, now=at(days=day))
        Cohort.objects.create(name=f"Class {day}").enrolments.create(user=learner)
    current_library().refresh()

    assert current_library().lesson("copy-11")
    assert queries_for(browser, path) == before


@pytest.mark.parametrize(("on_site", "in_cohort"), [(True, True), (True, False), (False, True)])
def test_a_lab_names_its_stakes_only_where_lives_apply(learner, settings, on_site, in_cohort):
    settings.LIVES_ENABLED = on_site
    for switch in (True, in_cohort):
        Cohort.objects.create(name="Class", lives_enabled=switch).enrolments.create(user=learner)
    page = browser_of(learner).get("/en/courses/basics/withdraw/").text
    assert ('id="stakes"' in page, "standing-lives" in page) == (on_site and in_cohort,) * 2
