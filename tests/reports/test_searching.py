"""Every list of people ignores accents and case, when it is searched and when it is sorted."""

import re
import unicodedata

import pytest

from academy.accounts.models import Cohort, User
from academy.accounts.searching import matching
from tests.reports.support import check, exported, june

SORTED = ["Álvaro Núñez", "ana", "Émile", "Łucja", "Øyvind", "Zoe"]


@pytest.fixture
def cohort(db):
    cohort = Cohort.objects.create(name="Álgebra")
    for number, name in enumerate(reversed(SORTED)):
        user = User.objects.create_user(f"{number}@example.com", display_name=name)
        cohort.enrolments.create(user=user, origin="joined")
    return cohort


@pytest.mark.parametrize(
    ("search", "found"),
    [
        *((text, SORTED[:1]) for text in ["nunez", "NÚÑEZ alvaro", unicodedata.normalize("NFD", "Núñez"), "5@EX"]),
        ("lucja", ["Łucja"]),
        ("OYVIND", ["Øyvind"]),
        ("Zoë", ["Zoe"]),
        *((text, []) for text in ["%", "_", "％", "\\", "'"]),
    ],
)
def test_a_name_is_found_however_it_is_typed(cohort, search, found):
    assert [user.display_name for user in matching(User.objects.all(), search)] == found


@pytest.mark.parametrize("name", ["Йосип", "김민준"])
def test_a_name_in_another_script_is_found(cohort, name):
    user = User.objects.create_user("other@example.com", display_name=name)
    assert matching(User.objects.all(), name[:2]).get() == user


def test_the_reports_lists_sort_and_search(cohort, as_admin):
    for path, table in [("gradebook/", "gradebook"), (f"cohorts/{cohort.pk}/", "roster"), ("people/?q=@", "people")]:
        names = [row[0] for row in exported(as_admin, f"/en/reports/{path}", table)]
        assert [name for name in names if name in SORTED] == SORTED, path
    for table in ["gradebook", "people"]:
        assert [row[0] for row in exported(as_admin, f"/en/reports/{table}/?q=nunez", table)[1:]] == ["Álvaro Núñez"]


def test_cohorts_sort_in_their_list_and_in_a_filter(cohort, as_admin):
    Cohort.objects.create(name="Zoology")
    for path in ["cohorts/", "gradebook/"]:
        assert re.findall("Álgebra|Zoology", as_admin.get(f"/en/reports/{path}").text) == ["Álgebra", "Zoology"]


def test_the_raw_records_sort_and_search(cohort, as_admin):
    check(User.objects.get(display_name="Álvaro Núñez"), "divide", june(1), "pass")
    for model in ["accounts/user", "accounts/enrolment", "progress/attempt", "progress/activityday"]:
        assert as_admin.get(f"/admin/{model}/?q=nunez").context["cl"].result_count == 1, model
    names = [user.display_name for user in as_admin.get("/admin/accounts/user/?o=2").context["cl"].result_list]
    assert [name for name in names if name in SORTED] == SORTED
