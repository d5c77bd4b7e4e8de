from academy.content.text import Text
from academy.grading.verdict import Fault, Verdict
from academy.progress.attempts import has_passed
from tests.access.forms import forms_in
from tests.reports.support import check, edit_divide, exported, june, lesson, on_screen

PATH = "/en/reports/lessons/divide/regrade/"


def preview(client):
    client.post(f"{PATH}grade/")
    client.post(f"{PATH}grade/")
    return client.get(PATH)


def test_an_unchanged_exercise_has_nothing_to_regrade(school, as_admin):
    assert "nothing to regrade" in as_admin.get(PATH).text
    assert as_admin.get("/en/reports/lessons/hello/regrade/").status_code == 404


def test_the_preview_goes_in_steps_and_changes_nothing(eased, school, as_admin):
    # Ana 2, Ben 4, Cai 6, the guest 3 and the author 3.
    assert "18 different programs" in as_admin.get(PATH).text
    assert "8 different programs" in as_admin.post(f"{PATH}grade/").text
    assert on_screen(preview(as_admin), "regrade") == [["Ben ben@example.com", "1", "Yes", "20", "1", "0"]]
    assert exported(as_admin, PATH, "regrade")[1][3:] == ["1", "Yes", "20", "1", "0"]
    assert not has_passed(school.ben, "divide")


def test_the_button_grants_once(eased, school, as_admin):
    preview(as_admin)
    data = {"digest": lesson("divide").exercise.digest}
    assert "Passes: 1. XP: 20." in as_admin.post(f"{PATH}apply/", data, follow=True).text
    assert has_passed(school.ben, "divide")
    assert "has already been granted" in as_admin.post(f"{PATH}apply/", data, follow=True).text


def test_a_double_click_says_what_was_granted(eased, as_admin):
    [form] = [form for form in forms_in(preview(as_admin).text) if "digest" in form.fields]
    as_admin.post(f"{PATH}apply/", form.fields)
    del as_admin.cookies["messages"]
    assert "Passes: 1. XP: 20." in as_admin.post(f"{PATH}apply/", form.fields, follow=True).text


def test_a_long_list_is_granted_in_parts(eased, school, as_admin, monkeypatch):
    monkeypatch.setattr("academy.reports.regrade._LEARNERS_PER_GRANT", 1)
    check(school.dee, "divide", june(19), "quotient zero")
    school.dee.attempts.update(exercise_digest="earlier")
    preview(as_admin)
    data = {"digest": lesson("divide").exercise.digest}
    assert "Grant again" in as_admin.post(f"{PATH}apply/", data, follow=True).text
    assert "Grant again" not in as_admin.post(f"{PATH}apply/", data, follow=True).text
    assert (has_passed(school.ben, "divide"), has_passed(school.dee, "divide")) == (True, True)


def test_every_report_dates_a_regraded_completion_alike(eased, school, as_admin):
    check(school.ben, "divide", june(20), "pass")
    preview(as_admin)
    as_admin.post(f"{PATH}apply/", {"digest": lesson("divide").exercise.digest})
    days = exported(as_admin, "/en/reports/?since=2026-06-18", "activity")[1:]
    assert [(day, completed) for day, _active, completed in days if completed != "0"] == [("2026-06-18", "1")]
    assert exported(as_admin, "/en/reports/gradebook/?course=basics&q=ben", "gradebook")[1][9] == "2026-06-18"
    assert exported(as_admin, f"/en/reports/learners/{school.ben.pk}/", "lessons")[2][2] == "2026-06-18"


def test_a_preview_of_an_older_edit_grants_nothing(eased, school, as_admin, lessons_dir):
    data = {"digest": lesson("divide").exercise.digest}
    edit_divide(lessons_dir)
    preview(as_admin)
    assert "changed after the preview" in as_admin.post(f"{PATH}apply/", data, follow=True).text
    assert not has_passed(school.ben, "divide")


def test_an_outage_is_shown_and_stops_the_steps(eased, as_admin, monkeypatch):
    outage = Verdict("unavailable", fault=Fault("busy", Text("The sandbox is busy.")))
    monkeypatch.setattr("academy.progress.grader.grade", lambda files, source: outage)
    html = as_admin.post(f"{PATH}grade/").text
    assert "The sandbox is busy." in html
    assert "hx-trigger" not in html
