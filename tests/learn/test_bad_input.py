"""Values that no form of ours would send get an answer, and never a server error."""

import pytest

from academy.accounts.models import User
from tests.accounts.support import browser_of, instructor_with_cohort, sign_up

pytestmark = pytest.mark.django_db
HUGE = "9" * 30
ODD_TEXTS = ["a\0b", HUGE, "²", "-1", "x" * 5000, "/\n/", "<b>'\"ñ"]
FIELDS = [
    "answer",
    "choice",
    "code",
    "course_id",
    "daily_goal",
    "display_name",
    "due_on",
    "email",
    "instructors",
    "lab",
    "login",
    "member",
    "message",
    "name",
    "next",
    "number",
    "page",
    "password",
    "password1",
    "position",
    "q",
    "question",
    "role",
    "show",
    "text",
    "time_zone",
    "turn",
]
PATHS = [
    "search/",
    "me/attempts/",
    "join/",
    "l/divide/hints/",
    "l/divide/report/",
    "accounts/login/",
    "accounts/merge/",
    "accounts/settings/",
    "accounts/start-fresh/",
    "reports/people/",
    "reports/people/grant/",
    "reports/cohorts/{cohort}/settings/",
    "reports/cohorts/{cohort}/assign/",
    "reports/cohorts/{cohort}/import/confirm/",
]


@pytest.mark.parametrize("path", PATHS)
def test_odd_values_in_every_field(admin, path):
    browser, (_, cohort) = browser_of(admin), instructor_with_cohort("eva")
    url = f"/en/{path.format(cohort=cohort.pk)}"
    for text in ODD_TEXTS:
        data = dict.fromkeys(FIELDS, text)
        response = browser.post(url, data)
        assert (browser.get(url, data) if response.status_code == 405 else response).status_code < 500


@pytest.mark.parametrize(
    "path",
    [
        "accounts/cohorts/{huge}/leave/",
        "reports/cohorts/{huge}/delete/",
        "reports/cohorts/{cohort}/learners/{huge}/link/",
        "reports/cohorts/{cohort}/learners/{huge}/remove/",
        "reports/cohorts/{cohort}/assignments/{huge}/remove/",
        "reports/people/{huge}/link/",
    ],
)
def test_a_number_too_large_for_the_database_names_nothing(admin, path):
    _, cohort = instructor_with_cohort("eva")
    assert browser_of(admin).post(f"/en/{path.format(cohort=cohort.pk, huge=HUGE)}").status_code in (302, 404)


def test_an_address_longer_than_its_column_is_refused_at_sign_up(client):
    response = sign_up(client, f"{'a' * 250}@example.com")
    assert "at most 254 characters" in response.text
    assert not User.objects.exists()


@pytest.mark.parametrize("path", ["/en/l/divide/report/", "/en/l/divide/tutor/ask/"])
def test_signing_in_from_a_refused_form_does_not_lead_to_an_address_that_only_takes_posts(client, path):
    assert f"?next={path}" not in client.post(path).text
