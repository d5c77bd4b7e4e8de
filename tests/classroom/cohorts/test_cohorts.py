from datetime import date

import pytest
from django.urls import reverse

from academy.accounts.access import lives_enabled_for
from academy.accounts.models import Cohort, Membership, User
from academy.classroom.cohorts.urls import urlpatterns
from tests.accounts.support import browser_of, form_on, instructor_with_cohort

pytestmark = pytest.mark.django_db


def test_every_route_of_a_cohort_is_closed_to_all_but_its_instructors(client, guest, learner, author):
    _, cohort = instructor_with_cohort("mine")
    other, _ = instructor_with_cohort("other")
    cohort.enrolments.create(user=learner, origin="joined")
    ids = {"cohort_id": cohort.pk, "user_id": learner.pk, "assignment_id": 1, "invitation_id": 1, "course_id": "x"}
    outsiders = [(client, 302), (browser_of(guest), 302), (browser_of(learner), 403), (browser_of(author), 403)]
    for route in urlpatterns[1:]:
        url = reverse(route.name, kwargs={name: ids[name] for name in route.pattern.converters})
        for visitor, status in [*outsiders, (browser_of(other), 404)]:
            send = visitor.get if route.name in ("cohort", "cohort_marks", "cohort_behind") else visitor.post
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


@pytest.fixture
def cohort():
    return instructor_with_cohort("mine")[1]


@pytest.fixture
def teacher(cohort):
    return browser_of(cohort.instructors.get())


@pytest.mark.parametrize("guard", [{"submission": "1"}, {}])
def test_creating_a_cohort_twice_makes_one(teacher, guard):
    assert len({teacher.post(reverse("cohorts"), {"name": "New"} | guard).url for _press in range(2)}) == 1


def test_an_instructor_has_a_limited_number_of_cohorts(teacher, monkeypatch):
    monkeypatch.setattr("academy.accounts.cohorts.MAX_COHORTS_PER_INSTRUCTOR", 1)
    assert "at most 1 cohorts" in teacher.post(reverse("cohorts"), {"name": "New"}).text
    assert Cohort.objects.count() == 1


def test_deleting_a_cohort_twice_says_that_it_is_deleted(cohort, teacher):
    action = reverse("cohort_delete", args=[cohort.pk])
    fields = form_on(teacher, reverse("cohort_settings", args=[cohort.pk]), action)
    for _press in range(2):
        assert "The cohort is deleted" in teacher.post(action, fields, follow=True).text


def test_old_settings_keep_what_someone_else_has_changed(cohort, admin):
    client, url = browser_of(admin), reverse("cohort_settings", args=[cohort.pk])
    fields = form_on(client, url)
    Cohort.objects.update(is_open=False)
    cohort.instructors.add(admin)
    Membership.objects.create(cohort=cohort)
    client.post(url, fields | {"name": "Renamed"})
    assert Cohort.objects.values_list("name", "is_open").get() == ("Renamed", False)
    assert (cohort.instructors.count(), Membership.objects.count()) == (2, 1)


@pytest.mark.parametrize("is_open", [True, False])
def test_membership_for_a_cohort_that_anyone_can_join_comes_with_a_warning(cohort, admin, is_open):
    fields = {"name": "B", "membership": "on", "is_open": is_open}
    page = browser_of(admin).post(reverse("cohort_settings", args=[cohort.pk]), fields, follow=True)
    assert ("can join it and so become a member" in page.text) == is_open


def test_a_due_date_goes_only_when_it_is_cleared(cohort, teacher):
    assignments, url = cohort.assignments, reverse("cohort_assign", args=[cohort.pk])
    assignments.create(course_id="basics", due_on=date(2027, 6, 1))
    teacher.post(url, {"course_id": "basics", "due_on": ""})
    assert "four digits" in teacher.post(url, {"course_id": "basics", "due_on": "0027-06-01"}).text
    assert assignments.get().due_on == date(2027, 6, 1)
    fields = form_on(teacher, reverse("cohort", args=[cohort.pk]), url)
    teacher.post(url, fields | {"course_id": "basics", "no_due_date": "on"})
    assert assignments.get().due_on is None


def test_an_old_page_replaces_no_due_date_that_it_did_not_show(cohort, teacher):
    page, url = reverse("cohort", args=[cohort.pk]), reverse("cohort_assign", args=[cohort.pk])
    typed = {"course_id": "basics", "due_on": "2027-07-01"}
    old = form_on(teacher, page, url) | typed
    cohort.assignments.create(course_id="basics", due_on=date(2027, 6, 1))
    assert "Someone changed this course" in teacher.post(url, old).text
    fresh = form_on(teacher, page, url) | typed
    assert [teacher.post(url, fresh).status_code for _press in range(2)] == [302, 302]
    assert cohort.assignments.get().due_on == date(2027, 7, 1)
