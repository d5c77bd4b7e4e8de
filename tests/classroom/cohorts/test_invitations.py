"""An instructor sees the work of someone who already had an account only once that person accepts."""

import pytest
from django.urls import reverse
from django.utils import timezone

from academy.accounts.access import is_member, lives_enabled_for
from academy.accounts.cohorts import Entry, import_roster
from academy.accounts.models import Cohort, Membership, User
from tests.access.routes import all_routes
from tests.accounts.support import browser_of, finish, form_on, instructor_with_cohort
from tests.reports.support import check


@pytest.fixture
def cohort(learner):
    User.objects.filter(pk=learner.pk).update(display_name="Private Name")
    cohort = instructor_with_cohort("eva")[1]
    cohort.assignments.create(course_id="basics")
    import_roster(cohort, [Entry(1, learner.email, "As Listed", "s1")], now=timezone.now())
    return cohort


@pytest.fixture
def teacher(cohort):
    return browser_of(cohort.instructors.get())


def answer(client, cohort, choice):
    return client.post(reverse("answer_invitation", args=[cohort.pk]), {"choice": choice}, follow=True).text


def test_no_report_or_export_shows_the_learner_until_they_accept(cohort, teacher, learner):
    finish(learner, "hello")
    attempt = check(learner, "divide", timezone.now(), "zero")
    ids = {"user_id": learner.pk, "attempt_id": attempt.pk, "cohort_id": cohort.pk, "lesson_id": "divide"}
    routes = [route for route in all_routes() if route.template.startswith("/en/reports/")]
    paths = [route.template % ids for route in routes if set(route.parameters) <= set(ids)]

    def places_that_show_them():
        for path in paths:
            page = teacher.get(path)
            exports = page.context.get("tables", {}) if page.status_code == 200 else {}
            for reply in [page, *(teacher.get(path, {"export": name}) for name in exports)]:
                if b"Private Name" in reply.getvalue():
                    yield path

    assert not set(places_that_show_them())
    assert teacher.get(reverse("report_attempt", args=[attempt.pk])).status_code == 404
    answer(browser_of(learner), cohort, "accept")
    assert {reverse("report_gradebook"), reverse("report_learner", args=[learner.pk])} < set(places_that_show_them())


def test_an_invitation_changes_nothing_for_the_learner(cohort, learner):
    Cohort.objects.update(lives_enabled=False)
    Membership.objects.create(cohort=cohort)
    assert (is_member(learner), lives_enabled_for(learner)) == (False, True)
    assert "Assigned to you" not in browser_of(learner).get("/en/").text


@pytest.mark.parametrize("page", ["/en/", "/en/accounts/settings/"])
def test_the_learner_is_told_who_asks_and_accepts_once(cohort, learner, page):
    Cohort.objects.update(is_open=False)
    client, action = browser_of(learner), reverse("answer_invitation", args=[cohort.pk])
    assert "eva@example.com" in client.get(page).text
    fields = form_on(client, page, action) | {"choice": "accept"}
    for _press in range(2):
        assert "You have joined Class of eva" in client.post(action, fields, follow=True).text
    assert cohort.enrolments.values_list("origin", "student_number").get() == ("invited", "s1")
    assert "You are invited" not in client.get(page).text


def test_joining_with_the_code_accepts_it_too(cohort, learner):
    browser_of(learner).post(f"/en/join/{cohort.join_code}/")
    assert (cohort.enrolments.get().student_number, cohort.invitations.count()) == ("s1", 0)


def test_only_the_invited_learner_can_accept(cohort, teacher, author):
    for client in (teacher, browser_of(author)):
        answer(client, cohort, "accept")
    assert (cohort.enrolments.count(), cohort.invitations.count()) == (0, 1)


def test_a_declined_invitation_cannot_be_accepted_from_an_old_tab(cohort, learner):
    assert "You have declined" in answer(browser_of(learner), cohort, "decline")
    assert "already been answered" in answer(browser_of(learner), cohort, "accept")
    assert not cohort.enrolments.exists()


@pytest.mark.parametrize(("accepted", "said"), [(False, "is withdrawn"), (True, "already been answered")])
def test_withdrawing_removes_nobody_who_has_accepted(cohort, teacher, learner, accepted, said):
    action = reverse("cohort_withdraw_invitation", args=[cohort.pk, cohort.invitations.get().pk])
    assert "As Listed" in teacher.get(reverse("cohort", args=[cohort.pk])).text
    if accepted:
        answer(browser_of(learner), cohort, "accept")
    assert said in teacher.post(action, follow=True).text
    assert (cohort.enrolments.exists(), cohort.invitations.exists()) == (accepted, False)


def test_a_learner_who_has_left_is_only_invited_back(cohort, teacher, learner):
    answer(browser_of(learner), cohort, "accept")
    browser_of(learner).post(reverse("leave_cohort", args=[cohort.pk]))
    page = teacher.post(reverse("cohort_import_confirm", args=[cohort.pk]), {"text": learner.email}, follow=True)
    assert "already had an account, and is invited" in page.text
    assert not cohort.enrolments.exists()


def test_an_enrolment_that_an_older_roster_made_stands(cohort, teacher, learner):
    cohort.invitations.all().delete()
    cohort.enrolments.create(user=learner, origin="listed")
    teacher.post(reverse("cohort_import_confirm", args=[cohort.pk]), {"text": learner.email})
    assert teacher.get(reverse("report_learner", args=[learner.pk])).status_code == 200
    assert teacher.post(reverse("cohort_reset_password", args=[cohort.pk, learner.pk])).status_code == 403
    assert not cohort.invitations.exists()
