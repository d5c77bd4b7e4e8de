"""The parts of the rule for forms, on a site of three small views."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django import forms
from django.contrib import messages
from django.db import connection
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template import RequestContext, Template
from django.urls import path
from django.utils import timezone

from academy.accounts.models import Cohort, Receipt
from academy.accounts.submissions import once, stores_nothing
from academy.learn.tabs import same_learner
from academy.site.forms import EditForm
from academy.site.urls import urlpatterns as site_urls
from tests.access.forms import forms_in
from tests.accounts.support import browser_of

pytestmark = pytest.mark.urls(__name__)


@once
def create(request):
    if not request.POST["name"]:
        return HttpResponse("Give it a name.")
    cohort = Cohort.objects.create(name=request.POST["name"])
    if cohort.name == "Crash":
        raise RuntimeError
    messages.success(request, f"Made {cohort.name}.")
    return redirect(f"/made/{cohort.pk}/")


urlpatterns = [
    path("create/", create),
    path("made/<int:pk>/", lambda request, pk: HttpResponse(" ".join(map(str, messages.get_messages(request))))),
    path("preview/", stores_nothing(lambda request: HttpResponse("Seen"))),
    *site_urls,
]
FORM = {"name": "Spring", "submission": "one"}


@pytest.mark.parametrize("first_reply", ["lost", "received"])
def test_a_repeat_does_the_work_once_and_shows_its_result(learner, first_reply):
    browser = browser_of(learner)
    first = browser.post("/create/", FORM)
    if first_reply == "lost":
        del browser.cookies["messages"]
    again = browser.post("/create/", FORM, follow=True)
    assert (again.redirect_chain, again.text) == ([(first.url, 302)], "Made Spring.")
    assert Cohort.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_presses_that_overlap_do_the_work_once(learner):
    def press(browser):
        try:
            return browser.post("/create/", FORM).url
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        replies = set(threads.map(press, [browser_of(learner) for _ in range(4)]))
    assert replies == {f"/made/{Cohort.objects.get().pk}/"}


@pytest.mark.parametrize("second", [{"submission": "two"}, {"name": "Autumn"}, {"submission": ""}])
def test_another_form_or_other_values_are_no_repeat(learner, second):
    for fields in (FORM, FORM | second):
        browser_of(learner).post("/create/", fields)
    assert Cohort.objects.count() == 2


def test_a_receipt_is_its_senders_alone(learner, author):
    assert len({browser_of(user).post("/create/", FORM).url for user in (learner, author)}) == 2


def test_a_refusal_or_a_crash_leaves_nothing(learner):
    browser_of(learner).post("/create/", FORM | {"name": ""})
    with pytest.raises(RuntimeError):
        browser_of(learner).post("/create/", FORM | {"name": "Crash"})
    assert (Receipt.objects.count(), Cohort.objects.count()) == (0, 0)


def test_receipts_go_after_a_day(learner):
    browser_of(learner).post("/create/", FORM)
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        browser_of(learner).post("/create/", FORM | {"submission": "two"})
    assert Receipt.objects.count() == 1


@pytest.mark.parametrize("field", ["learner", "owner"])
def test_a_stale_tab_may_only_do_what_stores_nothing(learner, author, field):
    browser, fields = browser_of(author), FORM | {field: learner.storage_key}
    assert [browser.post(url, fields).status_code for url in ("/create/", "/preview/")] == [403, 200]
    assert not Cohort.objects.exists()


def test_same_learner_and_its_field_work_together(rf, learner, author):
    page = rf.get("/")
    page.user = learner
    html = Template("{% load accounts %}{% learner_field %}").render(RequestContext(page))
    request = rf.post("/", dict(re.findall(r'name="(\w+)" value="(\w+)"', html)))
    view = same_learner(lambda request: "done")
    request.user = learner
    assert view(request) == "done"
    request.user = author
    with pytest.raises(Exception, match="signed out"):
        view(request)


class SettingsForm(EditForm, forms.Form):
    name = forms.CharField()
    is_open = forms.BooleanField(required=False)
    days = forms.TypedMultipleChoiceField(choices=[(n, n) for n in range(3)], coerce=int, required=False)


OPENED = {"name": "Spring", "is_open": True, "days": [1]}


def save(rf, shown_form, typed, stored):
    page = Template('<form method="post">{% form_guard form %}</form>').render(
        RequestContext(rf.get("/"), {"form": shown_form})
    )
    data = QueryDict(typed, mutable=True)
    data.update(forms_in(page)[0].fields)
    return SettingsForm(data, initial=stored)


def test_a_field_left_alone_keeps_what_someone_else_saved(rf):
    stored = OPENED | {"is_open": False, "days": [0, 2]}
    form = save(rf, SettingsForm(initial=OPENED), "name=Autumn&is_open=on&days=1", stored)
    assert form.is_valid()
    assert form.cleaned_data == stored | {"name": "Autumn"}


def test_a_field_that_both_changed_is_saved_only_at_the_second_press(rf):
    stored = OPENED | {"name": "Summer"}
    warned = save(rf, SettingsForm(initial=OPENED), "name=Autumn&is_open=on&days=1", stored)
    assert list(warned.errors) == ["name"]
    assert "Summer" in warned.errors["name"][0]
    assert save(rf, warned, "name=Autumn&is_open=on&days=1", stored).is_valid()


def test_the_same_edit_sent_twice_is_no_clash(rf):
    assert save(
        rf, SettingsForm(initial=OPENED), "name=Autumn&is_open=on&days=1", OPENED | {"name": "Autumn"}
    ).is_valid()


@pytest.mark.parametrize("shown", ["", "[", "[1]", '{"name": {}}'])
def test_a_form_that_does_not_say_what_it_showed_is_read_without_a_crash(shown):
    form = SettingsForm({"name": "Spring", "shown": shown}, initial=OPENED)
    assert form.is_valid()
