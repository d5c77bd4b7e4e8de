"""A learner's work follows them from guest to account and from browser to browser, and follows nobody else."""

import re

import pytest
from playwright.sync_api import expect

from academy.accounts.models import User
from academy.content.library import current_library
from tests.accounts.support import PASSWORD, instructor_with_cohort
from tests.learn.workbench.support import Bench, without_runtime

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def browser_context_args(browser_context_args, live_server):
    return browser_context_args | {
        "base_url": live_server.url,
        "timezone_id": "America/Lima",
        "service_workers": "block",
    }


@pytest.fixture(autouse=True)
def _spare_the_download(page):
    without_runtime(page.context)


def type_code(page, source):
    Bench(page).save(source)


def code_in(page):
    expect(Bench(page).editor).to_be_visible()
    return page.evaluate("academyWorkbench.source()")


def sign_in(page, email):
    page.get_by_role("banner").get_by_role("link", name="Sign in").click()
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text("Signed in as")).to_be_visible()


def sign_out(page):
    page.get_by_label("Account menu").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("You are signed out")).to_be_visible()


def test_a_guests_pass_follows_them_through_sign_up_to_a_second_browser(page, new_context, pool):
    solution = current_library().lesson("divide").exercise.solution + "# mío\n"
    page.goto("/en/l/divide/")
    type_code(page, solution)
    Bench(page).press("Check", "passed")
    expect(page.locator(".standing-xp")).to_have_text(re.compile(r"^[1-9]\d* XP$"))
    xp = page.locator(".standing-xp").inner_text()

    page.get_by_role("link", name="Español").click()
    page.wait_for_url("**/es/**")
    assert code_in(page) == solution
    lesson = page.url
    page.get_by_role("link", name="Registrarse").click()
    page.get_by_label("Correo").fill("ana@example.com")
    page.get_by_label("Contraseña").fill(PASSWORD)
    page.get_by_role("button", name="Registrarse").click()
    page.wait_for_url(lesson)
    assert code_in(page) == solution
    assert User.objects.values_list("email", "time_zone").get() == ("ana@example.com", "America/Lima")

    second = new_context().new_page()
    without_runtime(second.context)
    second.goto("/en/l/divide/")
    sign_in(second, "ana@example.com")
    assert code_in(second) == solution
    expect(second.locator(".standing-xp")).to_have_text(xp)
    expect(second.locator(".standing-streak")).to_have_text("Streak: 1")


def test_on_a_shared_computer_each_account_sees_only_its_own_draft(page, learner, author):
    page.goto("/en/l/divide/")
    starter = code_in(page)
    sign_in(page, learner.email)
    type_code(page, "# de A")
    for account, expected in [(author, starter), (learner, "# de A")]:
        sign_out(page)
        page.goto("/en/l/divide/")
        assert code_in(page) == starter
        sign_in(page, account.email)
        assert code_in(page) == expected


def test_a_guest_starts_fresh_and_the_next_one_brings_their_draft_to_an_account(page, learner, assert_accessible):
    page.goto("/en/l/divide/")
    starter = code_in(page)
    expect(page.get_by_text("You are a guest")).to_be_hidden()
    type_code(page, "# first guest")
    page.get_by_role("link", name="Not you?").click()
    page.get_by_role("button", name="Delete it and start fresh").click()
    assert code_in(page) == starter

    type_code(page, "# second guest")
    sign_in(page, learner.email)
    assert_accessible(page)
    page.get_by_role("button", name="Add it to my account").click()
    assert code_in(page) == "# second guest"
    assert User.objects.get() == learner


def test_a_class_gets_in_from_a_roster_with_no_mail(page, new_context, assert_accessible):
    instructor, cohort = instructor_with_cohort("eva")
    page.goto("/en/join/")
    sign_in(page, instructor.email)
    page.goto(f"/en/reports/cohorts/{cohort.pk}/")
    page.get_by_role("button", name="Assign").click()
    page.get_by_role("link", name="Import a roster").click()
    roster = "Grupo B\r\nNombre\tCorreo\r\nAna Núñez\tANA@example.com\r\n".encode("utf-16")
    page.get_by_label("A CSV, Excel or text file").set_input_files(
        {"name": "b.txt", "mimeType": "text/plain", "buffer": roster}
    )
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("rowheader", name="Ana Núñez")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Import this roster").click()

    pupil = new_context().new_page()
    pupil.goto(page.locator(".link-sheet .long-link").inner_text())
    pupil.get_by_label("New password").fill(PASSWORD)
    pupil.get_by_role("button", name="Save and sign in").click()
    expect(pupil.get_by_role("region", name="Assigned to you")).to_contain_text("The basics")
