"""Every route that stores something has a rate, and a total in docs/limits.md."""

from pathlib import Path

import pytest
from django.urls import resolve

from academy.accounts import assignments, cohorts, limits
from academy.accounts.submissions import rule_of
from academy.classroom.lms import courses
from academy.classroom.reminders import letters
from academy.progress import drafts, quotas
from academy.tutor import conversation
from tests.access.routes import all_routes
from tests.accounts.support import browser_of

# The routes under each row of the table.
TOTALS = {
    "Checks": "workbench_check",
    "Drafts": "draft",
    "Answers": "lesson_answer review_answer",
    "Progress": "take_hint workbench_solution mark_read my_certificate",
    "Problem reports": "report_problem",
    "Tutor": "tutor_ask tutor_review tool_use_watch",
    "Sign-up": "account_signup account_request_signup account_email",
    "Sign-in": "account_login",
    "Reset mail": "account_reset_password",
    "Sign-in links and cohort codes": "account_link join_cohort cohort_links cohort_reset_password person_link",
    "Cohorts": "cohorts",
    "Assignments": "cohort_assign cohort_new_assignment cohort_mark",
    "Rosters": "cohort_import_confirm",
    "Cohorts' mail": "cohort_send_mail",
    "LMS": "lti_launch lti_choose lms_arrive",
    "Studio": """
        studio_new_lesson studio_new_course studio_course studio_lesson studio_rename studio_position studio_upload
        studio_add_exercise studio_resolve studio_discard studio_version studio_withdraw studio_put_back
        studio_add_file studio_remove_file
    """,
    "Regrades": "report_regrade_grade report_regrade_apply",
    "Changes and deletions": """
        account_settings account_delete account_merge account_start_fresh account_logout account_change_password
        account_set_password account_reset_password_from_key account_confirm_email
        tutor_stop tutor_clear leave_cohort answer_invitation studio_problem report_resolve_problem
        cohort_settings cohort_replace_code cohort_delete cohort_assignment cohort_unassign cohort_remove_learner
        cohort_withdraw_invitation cohort_forget_learner cohort_behind cohort_lms cohort_mail_choice
        person_revoke person_membership tool_use_stop practise_again
    """,
    "Tokens and `/mcp`": "create_token revoke_token mcp",
    "Admins' records": "people_grant",
}


@pytest.fixture
def table():
    lines = (Path(__file__).parents[2] / "docs" / "limits.md").read_text("utf-8").splitlines()
    return {line.split("|")[1].strip(): line for line in lines if line.startswith("| ")}


@pytest.fixture
def storing(address):
    """Each such route's name, with an address of it."""
    places = {route.name: address(route) for route in all_routes() if route.policy != "raw records"}
    return {name: place for name, place in places.items() if (rule := rule_of(resolve(place).func)) and rule.stores}


def test_every_route_that_stores_has_a_stated_total(storing, table):
    assert set(storing) == {name for names in TOTALS.values() for name in names.split()}
    assert set(TOTALS) <= set(table)


def test_every_route_that_stores_has_a_rate(storing, admin, visit, monkeypatch):
    monkeypatch.setattr(limits, "WRITES_PER_MINUTE", 0)
    places = [*storing.values(), "/admin/accounts/cohort/add/"]
    assert {place: visit(admin, "POST", place).status_code for place in places} == dict.fromkeys(places, 429)


@pytest.mark.parametrize(
    ("row", "figures"),
    [
        ("Every write", [limits.WRITES_PER_MINUTE, limits.BYTES_PER_MINUTE >> 20, limits.BYTES_AT_ONCE >> 20]),
        ("Checks", [quotas.MAX_CHECKS, quotas.MAX_CHECK_BYTES >> 20]),
        ("Drafts", [drafts.MAX_DRAFT_CHARACTERS, drafts.MAX_RIVALS, drafts.MAX_REPLACED, quotas.MAX_DRAFTS_CHARACTERS]),
        ("Answers", [quotas.MAX_ANSWERS]),
        ("Problem reports", [quotas.MAX_OPEN_REPORTS]),
        ("Tutor", [conversation.QUESTIONS_PER_MINUTE, conversation.MAX_TURNS]),
        ("Cohorts", [cohorts.MAX_COHORTS_PER_INSTRUCTOR]),
        ("Assignments", [assignments.MAX_ASSIGNMENTS_PER_COHORT]),
        ("Cohorts' mail", [letters.LETTERS_PER_DAY, letters.KEPT.days]),
        ("LMS", [courses.MAX_COURSES_PER_COHORT, courses.MAX_LINKS_PER_COURSE]),
        ("Rosters", [cohorts.MAX_LEARNERS_PER_COHORT]),
    ],
)
def test_the_table_gives_the_true_figures(table, row, figures):
    assert [figure for figure in figures if f" {figure:,} " not in table[row]] == []


def test_a_flood_of_text_is_paced_and_holds_up_nobody_else(guest, learner, time_machine):
    time_machine.move_to("2026-06-01", tick=False)
    browser = browser_of(guest)

    def save(browser):
        return browser.post("/en/drafts/divide/", {"source": "# kept", "padding": "x" * 2_000_000})

    replies = [save(browser) for _ in range(11)]
    assert [reply.status_code for reply in replies] == [200] * 10 + [429]
    assert "Wait a moment" in replies[-1].text
    assert save(browser_of(learner)).status_code == 200
    time_machine.shift(15)
    assert save(browser).status_code == 200
