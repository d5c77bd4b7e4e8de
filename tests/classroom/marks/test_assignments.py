import shutil
from datetime import UTC, date, datetime, time
from html import unescape
from zoneinfo import ZoneInfo

import pytest
from django.urls import reverse

from academy.accounts.assignments import Deadline, follow_courses
from academy.accounts.models import Cohort, User
from academy.content.library import current_library
from academy.progress.marks import line_of
from tests.accounts.support import browser_of, form_on
from tests.classroom.marks.support import did
from tests.mcp_server.support import Caller
from tests.reports.support import NOW, check, june, lesson

RULES = {"late_credit": 50, "due_on": "2026-06-10", "due_time": "17:00"}


def mark_of(term, learner):
    mark = line_of(term.cohort.enrolments.get(user=learner), now=NOW).marks[term.assignment.pk]
    return mark.percent, mark.status, len(mark.lessons)


@pytest.fixture
def add_lesson(lessons_dir):
    def add():
        shutil.move(lessons_dir / "extras" / "01-question-kinds", lessons_dir / "basics" / "04-question-kinds")
        current_library().refresh()

    return add


def test_a_lesson_added_later_counts_only_for_those_who_had_not_finished(term, add_lesson):
    term.cohort.assignments.update(due_on=date(2026, 6, 30))
    add_lesson()
    follow_courses(current_library(), now=june(13))
    # Ben finished on the 10th, and Eli on the 14th.
    assert (mark_of(term, term.ben), mark_of(term, term.eli)) == ((100, "on-time", 3), (75, "open", 4))


def test_an_assignment_that_is_past_due_takes_in_no_lesson(term, add_lesson):
    add_lesson()
    follow_courses(current_library(), now=june(10, 15, 1))
    assert mark_of(term, term.cai) == (50, "missing", 3)


def test_some_lessons_are_assigned_once_however_often_the_form_is_sent(term):
    chosen = term.teacher.post(reverse("cohort_assign", args=[term.cohort.pk]), {"course_id": "basics", "choose": "on"})
    fields = form_on(term.teacher, chosen.url) | RULES | {"lessons": ["withdraw", "divide"]}
    for _press in range(2):
        page = term.teacher.post(chosen.url, fields, follow=True)
    assert ": lessons 2, 3" in page.text
    assert list(term.cohort.assignments.values_list("whole_course", "lesson_ids"))[1:] == [
        (False, ["divide", "withdraw"])
    ]


def test_editing_the_rules_changes_the_marks(term):
    url = reverse("cohort_assignment", args=[term.cohort.pk, term.assignment.pk])
    assert "Choose at least one lesson" in term.teacher.post(url, RULES).text
    term.teacher.post(url, RULES | {"lessons": ["hello", "divide"], "late_credit": 25})
    # (1 + ¼) / 2 is 62.5.
    assert (mark_of(term, term.ben), mark_of(term, term.cai)) == ((100, "on-time", 2), (63, "late", 2))


def test_an_extension_never_shortens_a_deadline(term):
    term.assignment.adjustments.filter(user=term.eli).update(due_on=date(2026, 6, 12))
    term.cohort.assignments.update(due_on=date(2026, 6, 14))
    assert mark_of(term, term.eli) == (100, "on-time", 3)


def test_a_learner_cannot_move_a_deadline_by_changing_their_zone(term):
    User.objects.update(time_zone="Pacific/Honolulu")
    assert mark_of(term, term.ben) == (83, "late", 3)


def test_a_new_cohort_takes_its_instructors_zone_and_a_script_leaves_it(term):
    User.objects.update(time_zone="America/Lima")
    term.teacher.post(reverse("cohorts"), {"name": "New"})
    term.teacher.post(reverse("cohort_settings", args=[Cohort.objects.get(name="New").pk]), {"name": "Renamed"})
    assert Cohort.objects.get(name="Renamed").time_zone == "America/Lima"


@pytest.mark.parametrize(
    ("day", "ends_at"),
    [(date(2026, 3, 29), "2026-03-29 01:31"), (date(2026, 10, 25), "2026-10-25 01:31")],
    ids=["skipped", "repeated"],
)
def test_a_time_that_the_clocks_skip_or_repeat_is_read_late(day, ends_at):
    deadline = Deadline(day, time(2, 30), ZoneInfo("Europe/Madrid"))
    assert deadline.ends_at == datetime.fromisoformat(ends_at).replace(tzinfo=UTC)


def test_hidden_solutions_stay_shut_for_the_cohort_alone(term, learner):
    url = reverse("workbench_solution", args=["divide"])
    term.cohort.assignments.update(hide_solutions=True)
    check(term.cai, "divide", NOW, "pass")
    for user in (term.fay, learner):
        check(user, "divide", NOW, "zero", "zero", "zero")
    shown = ["data-solution" in browser_of(user).post(url).text for user in (term.cai, term.fay, learner)]
    assert (shown, term.fay.reveals.exists()) == ([False, False, True], False)
    assert "has hidden the solutions" in browser_of(term.cai).get(url).text


def test_a_hidden_solution_reaches_neither_an_editor_nor_the_tutor(term):
    term.cohort.assignments.update(hide_solutions=True)
    check(term.cai, "divide", NOW, "pass")
    files, editor, browser = lesson("divide").exercise, Caller(term.cai), browser_of(term.cai)
    replies = [editor.data(tool, lesson_id="divide") for tool in ("read_lesson", "get_exercise", "take_hint")]
    asked = browser.post(reverse("tutor_ask", args=["divide"]), {"question": "Show me the solution"}, follow=True)
    shown = " ".join([*map(str, replies), unescape(asked.getvalue().decode())])
    answer = {line.strip() for line in files.solution.splitlines() if "raise" in line}
    assert ("hand over solutions" in shown, {line in shown for line in answer}) == (True, {False})


def test_a_regrade_that_finds_an_earlier_pass_makes_it_on_time(term):
    did(term.ben, withdraw=june(9, 13))
    assert mark_of(term, term.ben) == (100, "on-time", 3)


def test_a_cohort_has_a_limited_number_of_assignments(term, monkeypatch):
    monkeypatch.setattr("academy.accounts.assignments.MAX_ASSIGNMENTS_PER_COHORT", 1)
    url = reverse("cohort_assign", args=[term.cohort.pk])
    assert [term.teacher.post(url, {"course_id": each}).status_code for each in ("basics", "extras")] == [302, 413]


def test_a_course_is_assigned_to_those_who_are_in_the_cohort_now(term):
    assert (term.ana.assigned_course_ids, term.gus.assigned_course_ids) == ({"basics"}, set())
