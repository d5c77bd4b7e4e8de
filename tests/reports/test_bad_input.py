"""What a mangled address or an odd form does to the staff's pages."""

from itertools import product

import pytest

from tests.accounts.support import browser_of

ODD = ["\0", "9" * 30, "²", "0001-01-01", "9999-12-31", "a " * 127, "x" * 60_000]


@pytest.mark.parametrize(
    ("page", "filters"),
    [("", "cohort since until"), ("gradebook/", "course q sort page"), ("people/", "q show export")],
)
def test_no_filter_breaks_a_page(as_admin, page, filters):
    for name, value in product(filters.split(), ODD):
        assert as_admin.get(f"/en/reports/{page}", {name: value}).status_code in (200, 400, 404), (name, value[:30])


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_a_due_date_at_the_end_of_the_calendar_breaks_no_page(school, as_admin, day):
    as_admin.post(f"/en/reports/cohorts/{school.a.pk}/assign/", {"course_id": "basics", "due_on": day})
    assert as_admin.get(f"/en/reports/cohorts/{school.a.pk}/").status_code == 200
    assert browser_of(school.ben).get("/en/").status_code == 200


def test_an_id_beyond_the_databases_integers_is_not_found(school, as_admin):
    huge, cohort = "9" * 30, f"cohorts/{school.a.pk}"
    for page in ["learners/{}/", "attempts/{}/", "cohorts/{}/", "people/{}/"]:
        assert as_admin.get(f"/en/reports/{page.format(huge)}").status_code == 404, page
    for action in ["problems/{}/resolve/", cohort + "/learners/{}/link/", "people/{}/link/"]:
        assert as_admin.post(f"/en/reports/{action.format(huge)}").status_code == 404, action
    for action in [cohort + "/learners/{}/remove/", cohort + "/assignments/{}/remove/"]:
        assert as_admin.post(f"/en/reports/{action.format(huge)}").status_code == 302, action
