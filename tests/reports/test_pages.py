from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from academy.accounts.models import User
from academy.content.diffs import hunks_between
from academy.progress.problems import report_problem
from tests.accounts.support import browser_of
from tests.reports.support import NOW, answer_hello, check, exported, june, lesson, on_screen

FILTERED = ["", "funnel/", "gradebook/", "stuck/", "lessons/", "lessons/divide/", "lessons/hello/"]


def names(response, table="gradebook"):
    return [row[0].split()[0] for row in on_screen(response, table)]


def test_the_overview_names_whom_to_help_and_what_to_fix(school, as_admin):
    html = as_admin.get("/en/reports/").text
    assert reverse("report_attempt", args=[school.stuck.pk]) in html
    assert "4 failed checks" in html
    assert "1 open problem report." in html
    assert reverse("studio_lesson", args=["divide"]) in html
    assert " style=" not in html


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_report_opens_on_a_site_with_no_learners(as_admin, language):
    for path in [*FILTERED, "lessons/question-kinds/", "lessons/divide/regrade/"]:
        assert as_admin.get(f"/{language}/reports/{path}").status_code == 200, path


def test_every_report_opens_on_a_site_with_no_lessons(school, as_admin, settings, tmp_path):
    settings.LESSONS_DIR = tmp_path
    for path in [*FILTERED[:5], f"learners/{school.ben.pk}/", f"attempts/{school.stuck.pk}/"]:
        assert as_admin.get(f"/en/reports/{path}").status_code == 200, path


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("?since=yesterday", "such as 2026-03-31"),
        ("?until=2026-02-30", "such as 2026-03-31"),
        ("?until=0001-01-01", "such as 2026-03-31"),
        ("?since=2026-06-02&until=2026-06-01", "comes after the last day"),
        ("?since=2020-01-01", "one year at most"),
        ("?course=nothing", "no such course"),
        ("funnel/?cohort=99999999999999999999", "no such cohort"),
        ("stuck/?cohort=%00", "no such cohort"),
        ("gradebook/?sort=password", "sorts by name, completed or seen"),
        ("gradebook/?q=%00", "Null characters"),
        ("gradebook/?course=nothing&export=gradebook", "no such course"),
    ],
)
def test_a_bad_filter_is_named_and_shows_no_figures(as_admin, query, message):
    response = as_admin.get(f"/en/reports/{query}")
    assert response.status_code == 400
    assert message in response.text
    assert "data-table" not in response.text


def test_the_gradebook_searches_and_sorts(school, as_admin):
    User.objects.create_user("n@example.com", display_name="Ñandú Pérez")

    def found(query):
        return names(as_admin.get(f"/en/reports/gradebook/?{query}"))

    assert found(f"cohort={school.a.pk}&sort=-name") == ["Ben", "Ana"]
    assert found("sort=-completed")[:3] == ["Ana", "Ben", "Cai"]
    assert found("sort=completed")[-1] == "Ana"
    assert found("sort=-seen")[0] == "Guest"
    assert found("q=BEN@") == ["Ben"]
    assert found("q=PÉREZ+ñandú") == ["Ñandú"]
    assert found("q=%25") == []


@pytest.mark.parametrize("sort", ["name", "-name", "completed", "-completed", "seen", "-seen"])
def test_an_instructor_can_sort_every_view_of_the_gradebook(school, client, sort):
    client.force_login(school.teacher)
    for filters in ["", "course=basics", f"cohort={school.a.pk}&q=example"]:
        path = f"/en/reports/gradebook/?sort={sort}&{filters}"
        shown = names(client.get(path))
        assert sorted(shown) == ["Ana", "Ben"]
        assert [row[0] for row in exported(client, path, "gradebook")[1:]] == shown


def test_the_gradebook_pages_and_its_export_does_not(as_admin):
    User.objects.bulk_create(User(email=f"{number:02}@example.com") for number in range(27))
    assert names(as_admin.get("/en/reports/gradebook/?page=2")) == ["25@example.com", "26@example.com"]
    assert len(names(as_admin.get("/en/reports/gradebook/?page=x"))) == 25
    assert len(exported(as_admin, "/en/reports/gradebook/?page=2", "gradebook")) == 1 + 27


def test_work_in_another_course_leaves_this_ones_total_alone(school, as_admin):
    school.ben.completions.create(lesson_id="question-kinds", created_at=june(9))
    school.ben.completions.create(lesson_id="removed", created_at=june(9))
    assert on_screen(as_admin.get("/en/reports/gradebook/?course=basics&q=ben"), "gradebook")[0][1] == "1 of 3"
    assert on_screen(as_admin.get("/en/reports/gradebook/?q=ben"), "gradebook")[0][1:4] == [
        "2 of 4",
        "1 of 3",
        "1 of 1",
    ]


def test_a_learners_page_tells_their_story(school, as_admin):
    response = as_admin.get(f"/en/reports/learners/{school.cai.pk}/")
    assert [row[1] for row in on_screen(response, "timeline")][::-1] == [
        *["Check failed"] * 3,
        *["Wrong answer", "Opened a hint", "Saw the solution", "Check passed", "Completed the lesson"],
        *["Check passed"] * 2,
    ]
    assert on_screen(response, "lessons") == [
        ["Hello, server", "Not completed", "—", "0", "0", "0", "No"],
        ["Dividing by zero", "Completed", "5 Jun 2026", "6", "3", "1", "Yes"],
    ]
    # A pass pays 10, and nothing more after seeing the solution.
    standing = response.context["standing"]
    assert (response.context["completed"], response.context["checks"]) == (1, 6)
    assert (standing.xp, standing.streak.length) == (10, 2)
    assert as_admin.get(f"/en/reports/learners/{school.cai.pk}/?lesson=withdraw").status_code == 400


def test_each_attempt_is_listed_with_its_status_and_the_learners_own_date(as_admin, learner):
    User.objects.filter(pk=learner.pk).update(time_zone="America/Argentina/Buenos_Aires")
    learner.refresh_from_db()
    check(learner, "divide", june(1, 13), "zero", "syntax")
    check(learner, "divide", datetime(2026, 6, 3, 1, 30, tzinfo=UTC), "pass")
    path = f"/en/reports/learners/{learner.pk}/?show=checks&lesson=divide"
    assert exported(as_admin, path, "timeline")[1:] == [
        ["2026-06-02 22:30", "Check passed", "Dividing by zero", ""],
        ["2026-06-01 10:00", "Check failed", "Dividing by zero", "The code does not run"],
        ["2026-06-01 10:00", "Check failed", "Dividing by zero", "Division by zero"],
    ]
    assert on_screen(as_admin.get(path), "timeline")[0][0] == "2 Jun 2026, 22:30"
    assert ["2026-06-02", "20"] in exported(as_admin, path, "days")


def test_work_on_a_date_that_has_not_come_for_the_viewer_is_in_every_report(as_admin, learner):
    assert exported(as_admin, "/en/reports/", "activity")[-1][0] == "2026-06-20"
    learner.time_zone, learner.last_seen, learner.last_login = "Asia/Tokyo", june(20, 14), june(20, 14)
    learner.save()
    check(learner, "divide", NOW, "pass")
    assert exported(as_admin, "/en/reports/", "activity")[-1] == ["2026-06-21", "1", "1"]
    assert exported(as_admin, "/en/reports/?until=2026-06-20", "activity")[-1] == ["2026-06-20", "0", "0"]

    # A move to the west does not change its date.
    User.objects.filter(pk=learner.pk).update(time_zone="America/Lima")
    [line] = exported(as_admin, "/en/reports/gradebook/?course=basics", "gradebook")[1:]
    assert (line[9], line[-1]) == ("2026-06-21", "2026-06-21")


def test_a_visit_just_after_the_learners_midnight_is_seen_on_the_new_day(as_admin, learner):
    browser = browser_of(learner)
    User.objects.filter(pk=learner.pk).update(time_zone="Asia/Dhaka", last_seen=june(20, 17, 45))
    browser.get("/en/me/")
    assert exported(as_admin, f"/en/reports/people/?q={learner.email}", "people")[1][-1] == "2026-06-21"


def test_an_attempt_shows_its_code_its_messages_and_what_changed(as_admin, learner):
    first = check(learner, "divide", june(1), "zero", source="keep = 1\nold = '<script>'\n")
    second = check(learner, "divide", june(2), "zero", source="keep = 1\nnew = '<script>'\n")
    html = as_admin.get(f"/en/reports/attempts/{second.pk}/").text
    assert "Check 2 of 2" in html
    assert "− old = &#x27;&lt;script&gt;&#x27;</del>" in html
    assert "+ new = &#x27;&lt;script&gt;&#x27;</ins>" in html
    assert "on-the-wire" in html
    assert "<script>" not in html
    assert "Change from the starter" in as_admin.get(f"/en/reports/attempts/{first.pk}/").text


def test_a_change_keeps_three_lines_around_it():
    before = "".join(f"{number}\n" for number in range(1, 21))
    [hunk] = hunks_between(before, before.replace("10\n", "ten\n"))
    assert [line.text for line in hunk] == ["7", "8", "9", "10", "ten", "11", "12", "13"]
    assert hunk[3:5] == [("removed", 10, "10"), ("added", 10, "ten")]
    assert hunks_between(before, before) == []


def test_a_lessons_page_marks_small_samples_and_shows_reports_as_text(school, as_admin):
    response = as_admin.get("/en/reports/lessons/divide/")
    assert "Small sample" in response.text
    assert "The task is &lt;b&gt;unclear" in response.text
    assert "From the staff" not in response.text
    assert on_screen(response, "scenarios")[0] == ["Division by zero", "80% 8 of 10"]
    assert [row[1] for row in on_screen(response, "passes")] == ["1", "0", "0", "1", "0", "0", "2"]
    assert [row[1] for row in on_screen(response, "hints")] == ["2", "1", "0", "1"]

    resolved = as_admin.post(f"/en/reports/problems/{school.report.pk}/resolve/", follow=True)
    assert "No problem report is open." in resolved.text


def test_an_instructor_sees_only_their_own_cohorts_on_screen_and_in_every_export(school, client):
    check(school.dee, "divide", june(20), "zero", "zero", "zero")
    theirs = report_problem(school.dee, lesson("divide"), "Dee wrote this", language="en", now=june(20)).attempt
    client.force_login(school.teacher)
    for path in [f"/en/reports/{each}" for each in [*FILTERED, "cohorts/", f"cohorts/{school.a.pk}/"]]:
        response = client.get(path)
        seen = response.text + str([exported(client, path, name) for name in response.context["tables"]])
        for other in ["Cai", "Dee", f"Guest {school.guest.pk}", f"/attempts/{theirs.pk}/", "/studio/", "/regrade/"]:
            assert other not in seen, path
    assert on_screen(client.get("/en/reports/funnel/"), "funnel")[1][1] == "2"
    assert on_screen(client.get("/en/reports/lessons/hello/"), "question-who-runs")[0][1].startswith("50% 1 of 2")
    assert client.get(f"/en/reports/gradebook/?cohort={school.b.pk}&export=gradebook").status_code == 400
    assert client.get(f"/en/reports/learners/{school.dee.pk}/?export=timeline").status_code == 404
    assert client.get(f"/en/reports/attempts/{theirs.pk}/").status_code == 404
    assert client.get(f"/en/reports/attempts/{school.stuck.pk}/").status_code == 200


def test_more_learners_cost_no_more_queries(school, as_admin):
    paths = [*FILTERED, "gradebook/?course=basics", "gradebook/?export=gradebook", "stuck/?export=stuck", "people/"]

    def counts():
        found = {}
        for path in [*paths, "cohorts/", f"cohorts/{school.a.pk}/"]:
            with CaptureQueriesContext(connection) as queries:
                as_admin.get(f"/en/reports/{path}").getvalue()
            found[path] = len(queries)
        return found

    before = counts()
    for number in range(4):
        user = User.objects.create_user(f"{number}@example.com")
        school.a.enrolments.create(user=user)
        answer_hello(user, june(20), 1)
        check(user, "divide", june(20), "zero", "quotient", "zero")
        report_problem(user, lesson("divide"), "Hard", language="en", now=june(20))
    assert counts() == before
