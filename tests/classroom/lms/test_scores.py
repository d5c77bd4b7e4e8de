"""The marks that reach the platform, against the figures worked out in ../marks/support.py."""

from datetime import date, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from academy.accounts.models import Platform
from academy.classroom.tasks import send_marks
from tests.accounts.support import browser_of
from tests.classroom.lms.support import TEACHER, launch, student
from tests.classroom.marks.support import did

MARKS = {"id-ana": 100, "id-ben": 83, "id-cai": 50, "id-dee": 0, "id-eli": 100, "id-fay": 90}


@pytest.fixture
def turn(linked, term, time_machine):
    """Lets some minutes pass, takes the background's turn, and gives the number of requests that the platform had."""
    for subject in (*MARKS, "id-gus"):
        linked.platform.accounts.create(subject=subject, user=getattr(term, subject.removeprefix("id-")))
    launch(linked, TEACHER)

    def take(minutes=1):
        time_machine.shift(timedelta(minutes=minutes))
        linked.received.clear()
        send_marks(now=timezone.now())
        return len(linked.received)

    return take


def page_of(term):
    return " ".join(term.teacher.get(reverse("cohort_lms", args=[term.cohort.pk])).text.split())


def test_each_mark_is_sent_once(linked, term, turn):
    assert (turn(), turn(), linked.marks()) == (1 + 6, 0, MARKS)
    assert linked.scores[0, "id-ben"] == {
        "userId": "id-ben",
        "scoreGiven": 83,
        "scoreMaximum": 100,
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        "timestamp": "2026-06-20T18:01:00.000+00:00",
        "submission": {"submittedAt": "2026-06-10T15:01:00.000+00:00"},
    }
    assert linked.scores[0, "id-fay"]["comment"] == "=Shown in class"
    assert "arrived: 6. Waiting: 0." in page_of(term)


def test_every_kind_of_change_follows(linked, term, turn):
    turn()
    did(term.cai, withdraw=timezone.now())
    term.assignment.adjustments.filter(user=term.fay).delete()
    for learner in (term.ben, term.dee):
        term.assignment.adjustments.create(user=learner, due_on=date(2026, 6, 21))
    turn()
    assert linked.marks() == MARKS | {"id-cai": 67, "id-fay": 33, "id-ben": 100, "id-dee": None}
    turn(2 * 24 * 60)
    assert linked.marks()["id-dee"] == 0


@pytest.mark.parametrize(("path", "status"), [("/token", 400), ("/token", 200), ("/columns/0/scores", 503)])
def test_marks_are_retried_through_an_outage_until_they_arrive(linked, term, turn, path, status):
    linked.refusals[path] = status
    assert max(turn(61) for _hour in range(8)) <= 2
    assert "Waiting: 6." in page_of(term)
    linked.refusals.clear()
    turn(60)
    assert linked.marks() == MARKS


def test_a_mark_that_is_refused_holds_up_no_other_and_is_explained(linked, term, turn):
    linked.refusals["id-ana"] = 422
    assert [turn() for _minute in range(5)] == [7, 2, 0, 2, 0]
    assert "Núñez, Ana in" in page_of(term)
    assert "HTTP 422 Not in this course" in page_of(term)
    linked.refusals.clear()
    term.teacher.post(reverse("cohort_lms", args=[term.cohort.pk]), {"retry": term.cohort.lms_courses.get().pk})
    turn()
    assert linked.marks() == MARKS


def test_a_platform_that_cannot_be_reached_is_named_as_the_cause(linked, term, turn):
    linked.__exit__()
    turn()
    assert "ConnectionError" in page_of(term)


def test_a_course_that_nobody_opens_is_looked_at_on_the_hour(turn):
    assert (turn(15 * 24 * 60 + 1), turn(59)) == (0, 7)


def test_nothing_goes_to_a_link_without_a_column_or_a_platform_that_is_off(linked, term, turn):
    Platform.objects.update(is_active=False)
    assert turn() == 0
    Platform.objects.update(is_active=True)
    launch(linked, TEACHER, **{"https://purl.imsglobal.org/spec/lti-ags/claim/endpoint": {"scope": []}})
    assert (turn(), "takes no marks" in page_of(term)) == (0, True)


def test_work_done_before_the_first_launch_is_sent(linked, term):
    launch(linked, student("ben"), browser=browser_of(term.ben))
    send_marks(now=timezone.now())
    assert linked.marks() == {"id-ben": 83}
    assert "5 learners have never come through" in page_of(term)
