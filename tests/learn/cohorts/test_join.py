from datetime import UTC, date, datetime
from functools import partial

import pytest

from academy.accounts.models import Cohort
from academy.content.library import current_library
from academy.learn.templatetags.cohorts import assigned_courses
from academy.site import ratelimit
from tests.accounts.support import browser_of, finish, sign_up


@pytest.fixture
def cohort(db):
    return Cohort.objects.create(name="Grupo B", join_code="ABCD2345")


@pytest.mark.parametrize("typed", ["abcd 2345", "ABCD-2345", " http://testserver/es/join/ABCD-2345/ "])
def test_a_code_is_found_however_it_is_typed(client, cohort, typed):
    assert "Grupo B" in client.get("/en/join/", {"code": typed}, follow=True).text


def test_joining_takes_a_post_and_happens_once(cohort, learner):
    client = browser_of(learner)
    assert "see your work and reset your password" in client.get("/en/join/ABCD-2345/").text
    assert not cohort.enrolments.exists()
    client.post("/en/join/ABCD-2345/")
    client.post("/en/join/ABCD-2345/")
    assert cohort.enrolments.get().origin == "joined"


def test_a_guest_signs_up_and_comes_back_to_join(cohort, guest):
    client = browser_of(guest)
    assert "/en/accounts/signup/?next=/en/join/ABCD-2345/" in client.post("/en/join/ABCD-2345/", follow=True).text
    assert not cohort.enrolments.exists()
    client.post(sign_up(client, "ana@example.com", next="/en/join/ABCD-2345/").url)
    assert cohort.enrolments.get().user == guest


@pytest.mark.parametrize(("allowance", "page"), [("join", "/en/join/ABCD-2345/"), ("links", "/en/accounts/link/X/")])
def test_several_classes_behind_one_address_get_in_and_a_flood_does_not(client, cohort, time_machine, allowance, page):
    time_machine.move_to(datetime(2026, 9, 1, tzinfo=UTC), tick=False)
    spend = partial(ratelimit.allow, f"{allowance}:127.0.0.1", limit=600, per_seconds=300, burst=10**6)
    # A learner asks for the page, asks again after signing up or mistyping, and then sends its form.
    spend(cost=3 * 600)
    assert client.get(page).status_code != 429
    spend(cost=1200)
    assert client.get(page).status_code == 429


def test_a_closed_cohort_and_a_wrong_code_look_alike(cohort, learner):
    Cohort.objects.update(is_open=False)
    for code in ("ABCD-2345", "ZZZZ-2345"):
        response = browser_of(learner).post(f"/en/join/{code}/")
        assert (response.status_code, "No open cohort has this code" in response.text) == (404, True)
    assert not cohort.enrolments.exists()


def test_a_learner_can_leave(cohort, learner, author):
    cohort.enrolments.create(user=learner)
    assert browser_of(author).post(f"/en/accounts/cohorts/{cohort.pk}/leave/").status_code == 404
    browser_of(learner).post(f"/en/accounts/cohorts/{cohort.pk}/leave/")
    assert not cohort.enrolments.exists()


def test_assigned_courses_are_on_the_home_page_of_the_cohort_alone(cohort, learner, author):
    cohort.enrolments.create(user=learner)
    cohort.assignments.create(course_id="basics", due_on=date(2099, 3, 1))
    cohort.assignments.create(course_id="since-removed")
    finish(learner, "hello", "question-kinds")
    page = browser_of(learner).get("/en/").text
    assert "Due March 1, 2099" in page
    assert "1 of 3 lessons done" in page
    assert "Assigned to you" not in browser_of(author).get("/en/").text


@pytest.mark.parametrize(("zone", "overdue"), [("America/Lima", False), ("Europe/Madrid", True)])
def test_a_due_date_ends_at_the_learners_midnight(cohort, learner, zone, overdue):
    cohort.enrolments.create(user=learner)
    cohort.assignments.create(course_id="basics", due_on=date(2026, 6, 1))
    learner.time_zone = zone
    (assigned,) = assigned_courses(learner, current_library(), now=datetime(2026, 6, 2, 1, tzinfo=UTC))
    assert assigned.overdue is overdue
