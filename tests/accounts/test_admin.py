import pytest
from allauth.account.models import EmailAddress

from academy.accounts.models import User
from tests.accounts.support import PASSWORD, browser_of, finish, signed_in_as


def test_the_admin_has_no_sign_in_form_outside_the_rate_limit(client, admin):
    response = client.post("/admin/login/?next=/admin/", {"username": admin.email, "password": PASSWORD})
    assert response.url.startswith("/en/accounts/login/")
    assert signed_in_as(client) is None


def test_a_guest_is_sent_to_sign_in_and_a_learner_is_refused(guest, learner):
    assert browser_of(guest).get("/admin/", follow=True).request["PATH_INFO"] == "/en/accounts/login/"
    assert browser_of(learner).get("/admin/", follow=True).status_code == 403


@pytest.mark.parametrize("model", ["user", "cohort", "enrolment", "assignment", "membership"])
def test_the_records_are_listed(admin, guest, model):
    assert browser_of(admin).get(f"/admin/accounts/{model}/").status_code == 200


def test_a_changed_address_stops_belonging_to_the_account(admin, learner):
    EmailAddress.objects.create(user=learner, email=learner.email)
    when = {
        f"{name}_{part}": value
        for name in ("created_at", "last_seen")
        for part, value in enumerate(["2026-01-01", "9:00"])
    }
    form = {"email": "New@example.com", "is_active": "on", "time_zone": "UTC", "daily_goal": 20, **when}
    browser_of(admin).post(f"/admin/accounts/user/{learner.pk}/change/", form)
    assert User.objects.get(pk=learner.pk).email == "new@example.com"
    assert not EmailAddress.objects.exists()


def test_an_admin_can_delete_a_learner_who_has_progress(admin, learner):
    finish(learner, "hello")
    browser_of(admin).post(f"/admin/accounts/user/{learner.pk}/delete/", {"post": "yes"})
    assert list(User.objects.all()) == [admin]
