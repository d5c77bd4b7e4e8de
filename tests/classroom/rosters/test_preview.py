"""Choosing columns in the preview, and where the student's number goes."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from tests.accounts.support import browser_of, instructor_with_cohort
from tests.classroom.rosters.test_exports import BLACKBOARD, CANVAS, saved, workbook
from tests.learn.workbench.support import sign_in

UNKNOWN = "Gruppe;Wer;Nummer;Adresse\nB;Ana Núñez;7;a@example.org\n"


@pytest.fixture
def cohort(db):
    return instructor_with_cohort("mine")[1]


@pytest.fixture
def post(cohort):
    teacher = browser_of(cohort.instructors.get())

    def post(route, text="", file=None, **columns):
        fields = {f"column-{name}": value for name, value in columns.items()}
        fields |= {"file": SimpleUploadedFile("roster", file)} if file else {"text": text}
        return teacher.post(reverse(f"cohort_{route}", args=[cohort.pk]), fields)

    return post


def enrolled(cohort):
    return list(cohort.enrolments.order_by("pk").values_list("user__email", "user__display_name", "student_number"))


def test_the_preview_names_its_columns_and_what_it_leaves_out(post):
    page = post("import", CANVAS).text
    for choice in ("Student: Uno, Alumna", "SIS User ID: s1", "SIS Login ID: a1@example.org"):
        assert f" selected>{choice}</option>" in page
    assert "“Points Possible, 10.00” is not a learner" in page


def test_the_teachers_choice_of_columns_is_what_is_imported(post, cohort):
    post("import_confirm", UNKNOWN, name=1, surname="", student_number=2)
    assert enrolled(cohort) == [("a@example.org", "Ana Núñez", "7")]


def test_a_choice_outlasts_a_corrected_row_but_not_another_roster(post):
    layout = post("import", CANVAS).context["columns"]["layout"].value()
    for text, number in ((CANVAS.replace("a1@", "b1@"), "11"), (BLACKBOARD, "s1")):
        (entry,) = post("import", text, layout=layout, student_number=1).context["roster"].entries
        assert entry.student_number == number


@pytest.mark.parametrize("choice", [{"email": 99}, {"email": "x"}, {"email": ""}, {"email": 0}, {"domain": "a b"}])
def test_a_choice_that_cannot_work_imports_nobody(post, cohort, choice):
    assert post("import_confirm", CANVAS, **choice).context["roster"].errors
    assert not enrolled(cohort)


def test_a_text_of_far_too_many_rows_is_refused_before_it_is_parsed(post):
    page = post("import", "x,y\n" * 100_000)
    assert "at most 2000 learners" in page.text
    assert "roster" not in page.context


def test_usernames_become_addresses_with_the_schools_domain(post, cohort):
    text = BLACKBOARD.replace("a1@example.org", "auno")
    page = post("import", text).text
    assert "has usernames, and no email addresses" in page
    assert "Domain for usernames" in page
    post("import_confirm", text, domain="@Example.edu")
    assert enrolled(cohort) == [("auno@example.edu", "Alumna Uno", "s1")]


def test_learners_with_no_address_can_be_left_out(post, cohort):
    text = CANVAS + '"Dos, Alumno",12,s2,,A,7.00'
    assert "Leave out the rows that have no address" in post("import", text).text
    assert "Dos, Alumno, 12" in post("import", text, skip_unaddressed="on").context["roster"].skipped[-1].message
    post("import_confirm", text, skip_unaddressed="on")
    assert len(enrolled(cohort)) == 1


def test_a_workbooks_numbers_reach_the_cohorts_list_and_its_export_as_text(post, cohort):
    book = workbook([["Email", "Student ID"], ["a@example.org", "<b>7"], ["b@example.org", "+1"]])
    post("import_confirm", post("import", file=saved(book)).context["form"]["text"].value())
    teacher, address = browser_of(cohort.instructors.get()), reverse("cohort", args=[cohort.pk])
    assert "No. &lt;b&gt;7" in teacher.get(address).text
    assert b",'+1," in teacher.get(address, {"export": "roster"}).getvalue()


@pytest.mark.browser
def test_on_a_phone_the_preview_follows_a_change_of_column(live_server, page, client, cohort, assert_accessible):
    sign_in(page.context, client, cohort.instructors.get())
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(live_server.url + reverse("cohort_import", args=[cohort.pk]))
    page.get_by_label("Or paste the rows").fill(CANVAS.replace("a1@", "alumna.uno.de.los.santos.2026@students."))
    page.get_by_role("button", name="Preview").click()

    page.get_by_label("Student number").select_option(label="ID: 11")

    expect(page.locator("[data-table=import]")).to_contain_text("No. 11")
    assert page.locator(".table-wrap").evaluate("(table) => table.scrollWidth <= table.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert_accessible(page)
    page.get_by_role("button", name="Import this roster").dblclick()
    expect(page.get_by_text("1 learner was added")).to_be_visible()
    assert enrolled(cohort)[0][1:] == ("Uno, Alumna", "11")
