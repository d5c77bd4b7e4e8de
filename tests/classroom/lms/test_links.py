from datetime import timedelta

from django.test import Client
from django.urls import reverse

from academy.accounts.models import Cohort, LmsActivity
from academy.classroom.lms.courses import connection_code
from tests.accounts.support import signed_in_as
from tests.classroom.lms.support import TEACHER, add_link, answer, in_frame, launch, student
from tests.progress.support import lock_course


def test_a_teacher_picks_a_course_and_it_is_assigned_once(lms, term):
    first, second = (add_link(lms, term.cohort, "course:extras") for _press in range(2))
    assignment = term.cohort.assignments.get(course_id="extras")
    assert first == second
    assert (first["url"], first["lineItem"]["scoreMaximum"]) == ("http://testserver/lti/launch/", 100)
    assert first["custom"] == {"assignment": str(assignment.pk), "course": "extras"}


def test_the_code_may_be_pasted_untidily_and_lasts_a_day(lms, term, time_machine):
    old = connection_code(term.cohort)
    time_machine.shift(timedelta(hours=25))
    for code in (old, term.cohort.join_code):
        assert "no connection code" in answer(in_frame(lms), code=code).text
    shown = term.teacher.get(reverse("cohort_lms", args=[term.cohort.pk])).context["code"]
    assert "Choose the work" in answer(in_frame(lms), code=f" {shown[:9]}\n{shown[9:]} ").text


def test_a_learner_cannot_choose_even_with_their_own_ticket(linked):
    assert in_frame(linked, student("dee")).status_code == 403
    ticket = launch(linked, student("ana")).client.cookies["lms_launch"].value
    assert Client().post("/lti/choose/", {"ticket": ticket, "work": "course:extras"}).status_code == 400


def test_a_private_course_is_offered_only_once_it_is_assigned(linked, term, lessons_dir):
    lock_course(lessons_dir, "extras", audience="assigned", public_text=False)
    page = in_frame(linked)
    assert ("extras" in page.text, "JWT" in answer(page, work="course:extras").text) == (False, False)
    term.cohort.assignments.create(course_id="extras")
    assert add_link(linked, term.cohort, "course:extras")["custom"]["course"] == "extras"


def test_a_link_that_is_edited_reaches_no_other_cohorts_assignment(linked, term):
    other = Cohort.objects.create(name="Other").assignments.create(course_id="extras")
    linked.links[0]["custom"] = {"assignment": other.pk, "course": "extras"}
    assert launch(linked, student("dee")).redirect_chain[-1][0] == reverse("my_marks", args=[term.cohort.pk])
    assert (LmsActivity.objects.exists(), term.cohort.assignments.count()) == (False, 1)


def test_next_years_copy_of_the_course_is_connected_to_its_own_cohort(linked):
    linked.context_id, cohort = "course-2", Cohort.objects.create(name="Next year")
    assignment = cohort.assignments.create(course_id="basics")
    early = launch(linked, student("dee"))
    assert ("has not connected this course" in early.text, signed_in_as(early.client)) == (True, None)
    assert answer(launch(linked, TEACHER), code=connection_code(cohort)).url == reverse("cohort_lms", args=[cohort.pk])
    assert LmsActivity.objects.get().assignment == assignment


def test_a_course_that_is_disconnected_lets_nobody_in(linked, term):
    fields = {"disconnect": term.cohort.lms_courses.get().pk}
    replies = [term.teacher.post(reverse("cohort_lms", args=[term.cohort.pk]), fields) for _press in range(2)]
    assert [reply.status_code for reply in (*replies, launch(linked, student("dee")))] == [302, 302, 403]
