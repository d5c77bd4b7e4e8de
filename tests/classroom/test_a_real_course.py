"""A private course from an extra folder, taught for marks: from its roster to the LMS's gradebook and a certificate."""

import csv
import shutil
from datetime import date, timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from academy.accounts.models import User
from academy.classroom import tasks
from tests.classroom.lms.platform import Lms, Person
from tests.learn.workbench.support import Bench, files_of, sign_in, without_runtime

pytestmark = pytest.mark.browser

ROSTER = "Apellidos;Nombre;Correo;Matrícula\nNúñez;Ana;ana@example.org;0042\nPeña;José;jose@example.org;0043"
COURSE = "---\nid: in-house\ntitle: In-house tools\npromise: Ours alone.\naudience: assigned\n---\n\nFor our staff.\n"
TEACHER, ANA = Person("t1", role="Instructor"), Person("s1", "Ana Núñez", "ana@example.org")


@pytest.fixture
def private_course(settings, lessons_dir, tmp_path):
    """A lesson with a question and one with an exercise."""
    course = tmp_path / "ours" / "in-house"
    course.mkdir(parents=True)
    for lesson in ("01-hello", "02-divide"):
        shutil.move(lessons_dir / "basics" / lesson, course)
    (course / "en.md").write_text(COURSE)
    settings.EXTRA_LESSONS = (course.parent,)


@pytest.fixture
def lms(live_server):
    # It is at 127.0.0.1 and the site at localhost, so the browser treats them as two sites.
    with Lms(tool=live_server.url) as lms:
        lms.register()
        yield lms


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def in_course(page, lms, person, link=None):
    """The LMS's page, with the site in its frame."""
    page.goto(f"{lms.url}/course?{urlencode({'src': lms.login_url(person, link)})}")
    return page.frame_locator("iframe")


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))


def set_deadline(page, cohort_url, day: date):
    page.goto(cohort_url)
    page.get_by_role("link", name="Edit In-house tools").click()
    page.get_by_label("Due date").fill(day.isoformat())
    page.get_by_label("Credit for a late lesson").fill("50")
    press(page, "Save")
    expect(page.get_by_text("50% if late")).to_be_visible()


def test_from_a_roster_to_a_late_mark_in_the_lms_and_a_certificate(
    private_course, lms, live_server, pool, page, new_context, client, assert_accessible
):
    sign_in(page.context, client, User.objects.create_user("teacher@example.org", is_instructor=True))
    page.goto(f"{live_server}/en/reports/cohorts/")
    page.get_by_label("Name", exact=True).fill("Autumn")
    press(page, "Create the cohort")
    page.get_by_label("Course", exact=True).select_option(label="In-house tools")
    cohort_url = page.url
    press(page, "Assign")
    expect(page.get_by_text("The course is assigned")).to_be_visible()
    set_deadline(page, cohort_url, timezone.localdate() + timedelta(days=2))
    page.get_by_role("link", name="Import a roster").click()
    page.get_by_label("Or paste the rows").fill(ROSTER)
    press(page, "Preview")
    press(page, "Import this roster")
    expect(page.get_by_text("2 learners were added")).to_be_visible()

    page.goto(cohort_url)
    page.get_by_role("link", name="LMS").click()
    code = page.locator("#connection-code").inner_text()
    frame = in_course(page, lms, TEACHER)
    frame.get_by_label("Connection code").fill(code)
    press(frame, "Connect the course")
    frame.get_by_label("What the link opens").select_option(label="In-house tools")
    press(frame, "Add the link")
    expect(frame.get_by_text("The link is added.")).to_be_visible()

    course_page = without_runtime(new_context()).new_page()
    assert course_page.goto(f"{live_server}/en/courses/in-house/").status == 404
    with course_page.context.expect_page() as opened:
        in_course(course_page, lms, ANA, link=0).get_by_role("link", name="Open the lessons").click()
    ana = opened.value
    ana.get_by_role("link", name="Hello, server").click()
    ana.get_by_label("The server", exact=True).check()
    with ana.expect_response(lambda reply: reply.request.method == "POST"):
        ana.locator("form", has=ana.get_by_label("The server", exact=True)).get_by_role("button").first.click()

    # The deadline passes between her two lessons.
    completions = User.objects.get(email=ANA.email).completions
    assert completions.update(created_at=timezone.now() - timedelta(days=5)) == 1
    set_deadline(page, cohort_url, timezone.localdate() - timedelta(days=2))
    bench = Bench(ana).open(f"{live_server}/en/courses/in-house/divide/")
    bench.write(files_of("divide").solution)
    bench.press("Check", "passed")

    # One lesson on time and one at half credit: (100 + 50) / 2.
    page.get_by_role("link", name="Marks", exact=True).click()
    expect(page.get_by_role("link", name="75% Late")).to_be_visible()
    assert [row[:4] for row in downloaded(page, "File for Moodle")[1:]] == [
        ["ana@example.org", "0042", "Ana Núñez", "75"],
        ["jose@example.org", "0043", "José Peña", "0"],
    ]
    assert downloaded(page, "File for Canvas")[2] == ["Ana Núñez", "", "0042", "ana@example.org", "", "75"]
    tasks.send_marks(now=timezone.now())
    assert lms.marks() == {ANA.id: 75}
    for name, words in (("LMS", "Marks that have arrived: 1."), ("Who is behind", "Never signed in")):
        page.goto(cohort_url)
        page.get_by_role("link", name=name).click()
        expect(page.get_by_text(words)).to_be_visible()
        assert_accessible(page)

    ana.goto(f"{live_server}/en/courses/in-house/")
    ana.get_by_role("link", name="Your certificate").first.click()
    press(ana, "Publish the certificate")
    page.context.clear_cookies()
    page.goto(ana.locator("#certificate-address").inner_text())
    expect(page.locator(".certificate")).to_contain_text("Ana Núñez")
    expect(page.locator(".certificate-totals dd")).to_have_text(["2", "1", "0"])
    assert_accessible(page)
