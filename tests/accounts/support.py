"""Steps that the tests of accounts and cohorts share."""

import runpy
from copy import deepcopy

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from academy.accounts.links import issue_link, path_of
from academy.accounts.models import Cohort, User
from academy.content.library import current_library
from academy.progress.drafts import save_draft
from academy.progress.rewards import complete, reward
from academy.progress.standing import standing_of
from academy.site.settings import accounts
from tests.access.forms import forms_in

PASSWORD = "correct-horse-battery"
NEW_PASSWORD = "another-long-phrase"


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def signed_in_as(client):
    user = get_user(client)
    return user if user.is_authenticated else None


def sign_in(client, email, password=PASSWORD, **extra):
    return client.post("/en/accounts/login/", {"login": email, "password": password, **extra})


def sign_up(client, email, **extra):
    return client.post("/en/accounts/signup/", {"email": email, "password1": PASSWORD, **extra})


def finish(user, *lesson_ids):
    now = timezone.now()
    for lesson_id in lesson_ids:
        assert current_library().lesson(lesson_id)
        complete(user, lesson_id, now)
        reward(user, lesson_id, ["lesson"], day=now.date(), now=now)


def draft(user, lesson_id, source):
    save_draft(user, lesson_id, source, base_version=None, now=timezone.now())


def xp_of(user):
    return standing_of(user, timezone.now()).xp


def instructor_with_cohort(name):
    instructor = User.objects.create_user(f"{name}@example.com", PASSWORD, is_instructor=True)
    cohort = Cohort.objects.create(name=f"Class of {name}")
    cohort.instructors.add(instructor)
    return instructor, cohort


def form_on(client, page, action=""):
    """The hidden and ticked fields of the form that posts to `action`, as the page shows them at this moment."""
    return next(form.fields for form in forms_in(client.get(page).text) if form.action.partition("?")[0] == action)


def without_reply(client, path, fields):
    """Post, and leave the browser's cookies as they would be if the reply never came."""
    cookies = deepcopy(client.cookies)
    client.post(path, fields)
    client.cookies = cookies


def link_for(user):
    return path_of(issue_link(user, now=timezone.now()))


def reset_page(client, user):
    """Open the link that a reset mail would hold, and give the address of the form that it leads to."""
    key = f"{user_pk_to_url_str(user)}-{default_token_generator.make_token(user)}"
    return client.get(f"/en/accounts/password/reset/key/{key}/").url


def settings_with(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(f"ACADEMY_{name}", value)
    return runpy.run_path(accounts.__file__)
