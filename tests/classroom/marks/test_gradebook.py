"""Every way of reading a mark, against the figures worked out in support.py."""

import json
from datetime import date

import pytest
from django.urls import reverse

from academy.accounts import cohorts
from academy.accounts.deletion import delete_users
from academy.accounts.models import Adjustment, FormerEnrolment, User
from tests.accounts.support import browser_of, form_on
from tests.reports.support import NOW, exported, june, on_screen


def mark_url(term, learner):
    return reverse("cohort_mark", args=[term.cohort.pk, term.assignment.pk, learner.pk])


def percents(term):
    return {row[0]: row[5] for row in exported(term.teacher, term.marks_url, "marks")[1:]}


def test_the_export_is_the_whole_record(term):
    due, extension = "2026-06-10 17:00+02:00", "2026-06-15 23:59+02:00"
    assert [[row[0], row[2], *row[5:]] for row in exported(term.teacher, term.marks_url, "marks")[1:]] == [
        ["Ben", "S2", "83", "Late", "3", "3", due, "2026-06-10 17:01+02:00", "1", "No", ""],
        ["Cai", "S3", "50", "Missing", "2", "3", due, "", "0", "No", ""],
        ["Dee", "S4", "0", "Missing", "0", "3", due, "", "0", "No", ""],
        ["Eli", "S5", "100", "On time", "3", "3", extension, "2026-06-14 14:00+02:00", "0", "No", ""],
        ["Fay", "S6", "90", "Missing", "1", "3", due, "", "0", "Yes", "'=Shown in class"],
        ["Núñez, Ana", "S1", "100", "On time", "3", "3", due, due, "0", "No", ""],
        ["Gus", "S7", "33", "Not finished", "1", "3", due, "", "0", "No", ""],
    ]


def test_the_screen_shows_the_same(term):
    page = term.teacher.get(term.marks_url)
    assert [row[2] for row in on_screen(page, "marks")] == [
        "83% Late Solution seen",
        "50% Missing",
        "0% Missing",
        "100% On time Extension",
        "90% Missing Set by an instructor",
        "100% On time",
    ]
    assert [row[2] for row in on_screen(page, "former")] == ["33% Not finished"]


def test_the_learner_sees_the_same_mark_and_dates(term):
    User.objects.filter(pk=term.ben.pk).update(time_zone="America/Lima")
    page = " ".join(browser_of(term.ben).get(reverse("my_marks", args=[term.cohort.pk])).text.split())
    for words in ("83%", "Due June 10, 2026, 17:00 (Europe/Madrid)", "June 10, 2026, 10:00", "10 Jun 2026, 17:01"):
        assert words in page
    assert "Mark: 90%" in browser_of(term.fay).get("/en/").text


def test_the_average_leaves_out_what_is_neither_begun_nor_due(term):
    for lesson_id, due_on in (("question-kinds", date(2026, 7, 1)), ("hello", None)):
        term.cohort.assignments.create(course_id="basics", whole_course=False, lesson_ids=[lesson_id], due_on=due_on)
    averages = {row[0]: row[4] for row in exported(term.teacher, term.marks_url, "marks")}
    # Ben has 83 and 100. Gus left before the other two were assigned.
    assert (averages["Ben"], averages["Dee"], averages["Gus"]) == ("92", "0", "33")


def test_the_file_for_moodle(term):
    term.cohort.assignments.create(course_id="extras", title="Later")
    heading, *rows = exported(term.teacher, term.marks_url, "moodle")
    assert heading[:3] + heading[5:] == ["Email address", "ID number", "Learner", "Later", "Later: comment"]
    assert rows[0] == ["ben@example.org", "S2", "Ben", "83", "", "-", ""]
    assert [row[3] for row in rows] == ["83", "50", "0", "100", "90", "100"]


def test_the_file_for_canvas_has_the_headings_that_it_reads_in_any_language(term):
    term.cohort.assignments.update(title="Final Score (2026)")
    term.cohort.assignments.create(course_id="extras", title="Final Score (2026)")
    heading, points, *rows = exported(term.teacher, term.marks_url.replace("/en/", "/es/"), "canvas")
    assert heading[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert heading[5:] == ["Final score [2026]", "Final score (2026) #2"]
    assert points == ["Points Possible", "", "", "", "", "100", "100"]
    assert (len(rows), rows[-1]) == (6, ["Núñez, Ana", "", "S1", "ana@example.org", "", "100", ""])


def test_the_record_keeps_the_rosters_name_and_address(term):
    User.objects.filter(pk=term.ben.pk).update(display_name="xX_Ben_Xx", email="other@example.org")
    assert exported(term.teacher, term.marks_url, "marks")[1][:3] == ["Ben", "ben@example.org", "S2"]


def test_marks_outlive_their_course(term, settings, tmp_path):
    before = percents(term)
    settings.LESSONS_DIR = tmp_path
    assert percents(term) == before
    assert term.teacher.get(mark_url(term, term.ben)).status_code == 200


def test_whoever_leaves_stays_in_the_record_and_gets_it_back(term):
    browser_of(term.cai).post(reverse("leave_cohort", args=[term.cohort.pk]))
    term.teacher.post(reverse("cohort_remove_learner", args=[term.cohort.pk, term.ben.pk]))
    assert list(percents(term).items())[-3:] == [("Ben", "83"), ("Cai", "50"), ("Gus", "33")]
    assert term.teacher.get(reverse("report_learner", args=[term.cai.pk])).status_code == 404
    cohorts.join(term.cohort, term.gus)
    assert (percents(term)["Gus"], term.cohort.enrolments.get(user=term.gus).student_number) == ("67", "S7")
    assert FormerEnrolment.objects.count() == 2


def test_only_a_former_learners_record_can_be_deleted(term):
    for learner in (term.gus, term.fay):
        term.teacher.post(reverse("cohort_forget_learner", args=[term.cohort.pk, learner.pk]))
    assert (percents(term).get("Gus"), percents(term)["Fay"]) == (None, "90")


def test_an_extension_and_an_override_can_be_given_and_taken_back(term):
    url = mark_url(term, term.ben)
    for typed, percent in [({"due_on": "2026-06-11"}, "100"), ({"percent": 0, "comment": "Copied"}, "0"), ({}, "83")]:
        assert term.teacher.post(url, typed).status_code == 302
        assert percents(term)["Ben"] == percent


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({"percent": 70}, "Say why"),
        ({"percent": 101, "comment": "Extra"}, "less than or equal to 100"),
        ({"due_on": "2026-06-10", "due_time": "16:00"}, "must end after"),
        ({"due_on": "0026-06-20"}, "four digits"),
    ],
)
def test_a_bad_adjustment_is_explained_and_not_stored(term, typed, error):
    assert error in term.teacher.post(mark_url(term, term.ben), typed).text
    assert not term.ben.adjustments.exists()


def test_an_old_tab_keeps_a_colleagues_extension(term):
    url = mark_url(term, term.ben)
    old = form_on(term.teacher, url)
    term.assignment.adjustments.create(user=term.ben, due_on=date(2026, 6, 30))
    term.teacher.post(url, old | {"comment": "Good"})
    assert term.ben.adjustments.values_list("due_on", "comment").get() == (date(2026, 6, 30), "Good")


def test_the_new_records_are_exported_and_deleted_with_an_account(term):
    cohorts.leave(term.cohort, term.fay.pk, now=NOW)
    account = json.loads(browser_of(term.fay).get(reverse("account_export")).getvalue())["account"]
    assert (account["adjustments"][0]["percent"], account["former_cohorts"][0]["student_number"]) == (90, "S6")
    delete_users(User.objects.filter(pk=term.fay.pk))
    assert (Adjustment.objects.count(), FormerEnrolment.objects.count()) == (1, 1)


def test_the_page_costs_the_same_queries_for_more_learners(term, django_assert_max_num_queries):
    entries = [cohorts.Entry(n, f"{n}@example.org", "") for n in range(40)]
    cohorts.import_roster(term.cohort, entries, now=june(1))
    with django_assert_max_num_queries(25):
        term.teacher.get(term.marks_url)
