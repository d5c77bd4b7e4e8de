import pytest
from allauth.account.models import EmailAddress
from django.utils import timezone

from academy.accounts.models import Cohort, User
from tests.accounts.support import PASSWORD, browser_of, finish, form_on, instructor_with_cohort, signed_in_as


def test_the_admin_has_no_sign_in_form_outside_the_rate_limit(client, admin):
    response = client.post("/admin/login/?next=/admin/", {"username": admin.email, "password": PASSWORD})
    assert response.url.startswith("/en/accounts/login/")
    assert signed_in_as(client) is None


def test_a_guest_is_sent_to_sign_in_and_a_learner_is_refused(guest, learner):
    assert browser_of(guest).get("/admin/", follow=True).request["PATH_INFO"] == "/en/accounts/login/"
    assert browser_of(learner).get("/admin/", follow=True).status_code == 403


@pytest.mark.parametrize("model", ["user", "cohort", "enrolment", "invitation", "assignment", "membership"])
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


def change_page(record):
    return f"/admin/accounts/{record._meta.model_name}/{record.pk}/change/"


def test_the_last_admins_cannot_be_deleted_one_by_one_or_together(admin, learner):
    client = browser_of(admin)
    alone = client.post(f"/admin/accounts/user/{admin.pk}/delete/", {"post": "yes"})
    everyone = [admin.pk, learner.pk, User.objects.create_superuser("other@example.com").pk]
    together = client.post(
        "/admin/accounts/user/", {"action": "delete_selected", "_selected_action": everyone, "post": "yes"}
    )
    for page in (alone, together):
        assert (page.status_code, "left with no admin" in page.text) == (403, True)
    assert User.objects.count() == 3


@pytest.mark.parametrize(
    ("edit", "said"), [({"email": " "}, "needs an email"), ({"is_active": ""}, "left with no admin")]
)
def test_an_edit_that_would_shut_the_admin_out_is_refused(admin, edit, said):
    client = browser_of(admin)
    assert said in client.post(change_page(admin), form_on(client, change_page(admin)) | edit).text
    assert User.objects.values_list("email", "is_active").get() == (admin.email, True)


def test_an_old_form_keeps_what_has_changed_since(admin, learner):
    client = browser_of(admin)
    old = form_on(client, change_page(learner))
    User.objects.filter(pk=learner.pk).update(is_active=False, last_seen=timezone.now())
    client.post(change_page(learner), old | {"display_name": "Ana"})
    assert User.objects.values_list("display_name", "is_active").get(pk=learner.pk) == ("Ana", False)


def test_adding_a_record_twice_adds_one(admin):
    client, page = browser_of(admin), "/admin/accounts/cohort/add/"
    fields = form_on(client, page) | {"name": "B"}
    assert [client.post(page, fields).status_code for _press in range(2)] == [302, 302]
    assert Cohort.objects.count() == 1


def test_membership_for_an_open_cohort_comes_with_a_warning(admin):
    client, page = browser_of(admin), "/admin/accounts/membership/add/"
    fields = form_on(client, page) | {"cohort": instructor_with_cohort("eva")[1].pk}
    assert "anyone with its code can become a member" in client.post(page, fields, follow=True).text


def test_an_old_form_does_not_unconfirm_an_address(admin, learner):
    address = EmailAddress.objects.create(user=learner, email=learner.email)
    client, page = browser_of(admin), f"/admin/account/emailaddress/{address.pk}/change/"
    old = form_on(client, page)
    EmailAddress.objects.update(verified=True)
    client.post(page, old | {"primary": "on"})
    assert EmailAddress.objects.values_list("primary", "verified").get() == (True, True)
