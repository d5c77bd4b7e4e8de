import json
import re
import tracemalloc

import pytest

from academy.accounts.models import Cohort, User
from academy.progress.export import export_progress
from academy.progress.models import Draft, XpAward
from tests.accounts.support import PASSWORD, browser_of, draft, finish, signed_in_as
from tests.reports.support import check, june

SETTINGS = "/en/accounts/settings/"
CHOICES = {"display_name": "<b>Ana</b>", "time_zone": "America/Lima", "daily_goal": 30}


@pytest.mark.parametrize("who", ["guest", "learner"])
def test_settings_are_saved_and_the_name_stays_text(request, who):
    client = browser_of(request.getfixturevalue(who))
    page = client.post(SETTINGS, CHOICES, follow=True).text
    assert User.objects.values(*CHOICES).get() == CHOICES
    assert "<b>Ana" not in page


@pytest.mark.parametrize("bad", [{"time_zone": "Mars/Olympus"}, {"daily_goal": 0}, {"display_name": "x" * 151}])
def test_a_bad_setting_is_named_and_nothing_is_saved(learner, bad):
    assert list(browser_of(learner).post(SETTINGS, CHOICES | bad).context["form"].errors) == list(bad)
    assert User.objects.get().display_name == "Learner"


def test_the_export_holds_ones_own_data_and_no_secret(learner, author):
    finish(learner, "hello")
    draft(learner, "divide", "# mío")
    draft(author, "divide", "# not mine")
    Cohort.objects.create(name="B").enrolments.create(user=learner)
    response = browser_of(learner).get("/en/accounts/export/")
    text = response.getvalue().decode()
    data = json.loads(text)
    assert response["Content-Disposition"].startswith("attachment")
    assert (data["account"]["email"], data["account"]["cohorts"][0]["name"]) == (learner.email, "B")
    assert [row["source"] for row in data["progress"]["drafts"]] == ["# mío"]
    assert data["conversations"] == []
    assert data["progress"] == export_progress(learner)
    assert learner.password not in text


def test_the_export_holds_only_a_few_attempts_in_memory(learner):
    for number in range(120):
        check(learner, "divide", june(1), "zero", source=f"# {number} {'x' * 50_000}")
    browser = browser_of(learner)
    browser.get("/en/accounts/export/").getvalue()
    tracemalloc.start()
    try:
        size = sum(map(len, browser.get("/en/accounts/export/").streaming_content))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert size > 6_000_000
    assert peak < size / 2


def test_deleting_takes_the_password_and_removes_all_the_work(learner):
    finish(learner, "hello")
    draft(learner, "divide", "# mine")
    client = browser_of(learner)
    assert "not your current password" in client.post("/en/accounts/delete/", {"password": "wrong"}).text
    client.post("/en/accounts/delete/", {"password": PASSWORD})
    assert signed_in_as(client) is None
    assert not any(model.objects.exists() for model in (User, Draft, XpAward))


def test_an_account_with_no_password_confirms_with_its_address(db):
    client = browser_of(User.objects.create_user("ana@example.com"))
    client.post("/en/accounts/delete/", {"email": "eva@example.com"})
    assert User.objects.exists()
    client.post("/en/accounts/delete/", {"email": "Ana@example.com"})
    assert not User.objects.exists()


def test_the_last_admin_cannot_delete_their_account(admin):
    assert "only admin" in browser_of(admin).post("/en/accounts/delete/", {"password": PASSWORD}).text
    assert User.objects.exists()


def test_an_address_changes_only_once_mail_to_it_is_confirmed(learner, settings, mailoutbox):
    client, change = browser_of(learner), {"email": "new@example.com", "action_add": ""}
    assert client.post("/en/accounts/email/", change).url == SETTINGS
    settings.EMAIL_HOST = "mail.example"
    assert "has not been confirmed yet" in client.post("/en/accounts/email/", change, follow=True).text
    confirmation = re.search(r"http://testserver(/\S+)", mailoutbox[-1].body)[1]
    assert "Confirm that new@example.com" in client.get(confirmation).text
    assert User.objects.get().email == learner.email
    client.post(confirmation)
    assert User.objects.get().email == "new@example.com"
