import pytest
from django.utils import timezone

from academy.accounts.models import Cohort
from academy.content.library import current_library
from academy.progress.answers import answer_question, latest_answers
from academy.progress.drafts import current_draft, history_of, save_draft
from academy.progress.models import Completion
from academy.progress.standing import xp_by_day
from tests.accounts.support import browser_of, form_on
from tests.reports.support import check, lesson

COURSE = "/en/courses/basics/"


def complete(user, *lesson_ids):
    for lesson_id in lesson_ids:
        Completion.objects.create(user=user, lesson_id=lesson_id, created_at=timezone.now())


def answer_rightly(user):
    hello = lesson("hello")
    [question] = hello.page("en").questions
    right = [option.id for option in question.options if question.mark([option.id]).correct]
    return answer_question(user, hello, question, right, language="en", now=timezone.now())


@pytest.mark.parametrize("reason", ["progress", "an assignment"])
def test_the_home_page_opens_on_what_to_do_next(learner, reason):
    assert "Learn MCP by" in browser_of(learner).get("/en/").text
    if reason == "progress":
        complete(learner, "hello")
    else:
        cohort = Cohort.objects.create(name="Autumn")
        cohort.enrolments.create(user=learner)
        cohort.assignments.create(course_id="basics")
    html = browser_of(learner).get("/en/").text
    assert ("What to do next" in html, "Learn MCP by" in html) == (True, False)


def test_the_map_shows_a_goals_courses_and_where_the_learner_is(learner, lessons_dir):
    page = lessons_dir / "basics/en.md"
    page.write_text(page.read_text().replace("level:", "tracks: ship\nlevel:"))
    current_library().refresh()
    complete(learner, "hello")
    whole, ship, unknown = (browser_of(learner).get("/en/", {"track": name}).text for name in ("", "ship", "<b>"))
    assert [">Extras</a>" in html for html in (whole, ship, unknown)] == [True, False, True]
    assert ship.count("You are here") == 1
    assert "Build a host" not in whole


def test_the_last_lesson_of_a_course_is_an_occasion(learner):
    complete(learner, "divide")
    assert "course-finished" not in browser_of(learner).get(f"{COURSE}divide/").text
    complete(learner, "withdraw")
    answer_rightly(learner)
    html = browser_of(learner).get(f"{COURSE}hello/").text
    assert ("Course completed" in html, "Your certificate" in html) == (True, True)


def test_practising_again_clears_the_course_and_keeps_its_history(learner):
    answer_rightly(learner)
    check(learner, "divide", timezone.now(), "pass")
    mine = lesson("divide").exercise.starter + "# mine\n"
    save_draft(learner, "divide", mine, base_version=None, now=timezone.now())
    xp, browser = xp_by_day(learner), browser_of(learner)
    action = "/en/practise-again/basics/"
    fields = form_on(browser, COURSE, action)

    assert browser.post(action, fields).url == f"{COURSE}hello/"

    assert latest_answers(learner, lesson("hello")) == {}
    assert current_draft(learner, "divide").source == lesson("divide").exercise.starter
    assert history_of(learner, "divide").first().source == mine
    assert (answer_rightly(learner).xp, xp_by_day(learner)) == (0, xp)
    assert (learner.completions.count(), learner.attempts.count(), learner.answers.count()) == (2, 1, 2)

    browser.post(action, fields)
    assert latest_answers(learner, lesson("hello")) != {}
