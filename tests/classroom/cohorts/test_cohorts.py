from datetime import date

import pytest
from django.urls import reverse

from academy.accounts.access import lives_enabled_for
from academy.accounts.models import Cohort, Membership, User
from academy.classroom.cohorts.urls import urlpatterns
from tests.accounts.support import browser_of, instructor_with_cohort

pytestmark = pytest.mark.django_db


def test_every_route_of_a_cohort_is_closed_to_all_but_its_instructors(client, guest, learner, author):
    _, cohort = instructor_with_cohort("mine")
    other, _ = instructor_with_cohort("other")
    cohort.enrolments.create(user=learner, origin="joined")
    ids = {"cohort_id": cohort.pk, "user_id": learner.pk, "assignment_id": 1}
    outsiders = [(client, 302), (browser_of(guest), 302), (browser_of(learner), 403), (browser_of(author), 403)]
    for route in urlpatterns[1:]:
        url = reverse(route.name, kwargs={name: ids[name] for name in route.pattern.converters})
        for visitor, status in [*outsiders, (browser_of(other), 404)]:
            send = visitor.get if route.name == "cohort" else visitor.post
            assert send(url).status_code == status, url


def test_an_instructor_lists_their_own_cohorts_and_an_admin_all(admin):
    mine, cohort = instructor_with_cohort("mine")
    _, other = instructor_with_cohort("other")
    client = browser_of(mine)
    assert "Nobody is here yet" in client.post("/en/reports/cohorts/", {"name": "New"}, follow=True).text
    new = Cohort.objects.get(name="New")
    assert list(client.get("/en/reports/cohorts/").context["cohorts"]) == [cohort, new]
    assert list(browser_of(admin).get("/en/reports/cohorts/").context["cohorts"]) == [cohort, other, new]


def test_an_instructor_turns_lives_off_but_cannot_grant_membership(learner, admin):
    instructor, cohort = instructor_with_cohort("mine")
    cohort.enrolments.create(user=learner)
    url, form = reverse("cohort_settings", args=[cohort.pk]), {"name": "B", "membership": "on", "instructors": admin.pk}
    browser_of(instructor).post(url, form)
    assert not lives_enabled_for(learner)
    assert (Membership.objects.exists(), cohort.instructors.get()) == (False, instructor)
    browser_of(admin).post(url, form)
    assert (Membership.objects.get().cohort, cohort.instructors.get()) == (cohort, admin)


def test_assigning_again_moves_the_due_date_and_bad_input_changes_nothing():
    instructor, cohort = instructor_with_cohort("mine")
    client, url = browser_of(instructor), reverse("cohort_assign", args=[cohort.pk])
    client.post(url, {"course_id": "basics"})
    assert "Due June 1, 2027" in client.post(url, {"course_id": "basics", "due_on": "2027-06-01"}, follow=True).text
    assert "Enter a valid date" in client.post(url, {"course_id": "basics", "due_on": "2027-02-30"}).text
    assert "Select a valid choice" in client.post(url, {"course_id": "nope"}).text
    assignment = cohort.assignments.get()
    assert assignment.due_on == date(2027, 6, 1)
    client.post(reverse("cohort_unassign", args=[cohort.pk, assignment.pk]))
    assert not cohort.assignments.exists()


def test_a_replaced_code_stops_working(client):
    instructor, cohort = instructor_with_cohort("mine")
    browser_of(instructor).post(reverse("cohort_replace_code", args=[cohort.pk]))
    assert client.get(f"/en/join/{cohort.join_code}/").status_code == 404
    assert client.get(f"/en/join/{Cohort.objects.get().join_code}/").status_code == 200


def test_deleting_a_cohort_keeps_its_learners(learner):
    instructor, cohort = instructor_with_cohort("mine")
    cohort.enrolments.create(user=learner)
    browser_of(instructor).post(reverse("cohort_delete", args=[cohort.pk]))
    assert not Cohort.objects.exists()
    assert set(User.objects.all()) == {instructor, learner}
