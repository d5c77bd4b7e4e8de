"""Who is behind in the term of ../marks/support.py, and the mail that they get."""

import json
import re
import smtplib
from datetime import date, timedelta

import pytest
from django.core.mail.backends import locmem
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from academy.accounts import cohorts, links
from academy.accounts.deletion import delete_users
from academy.accounts.models import Cohort, Letter, User
from academy.classroom import tasks
from academy.classroom.reminders import letters
from tests.accounts.support import NEW_PASSWORD, browser_of, signed_in_as
from tests.classroom.marks.support import did
from tests.reports.support import NOW, exported


@pytest.fixture
def url(term):
    return reverse("cohort_behind", args=[term.cohort.pk])


@pytest.fixture
def invited(term, learner):
    cohorts.import_roster(term.cohort, [cohorts.Entry(1, learner.email, "=Lea")], now=NOW)
    return learner


@pytest.fixture
def post(term, settings, mailoutbox, time_machine):
    """Presses a button, if one is named, lets time pass and gives the mail that then goes, by its reader."""
    settings.EMAIL_HOST, settings.PUBLIC_URL = "127.0.0.1", "http://testserver"

    def deliver(kind=None, **later):
        if kind:
            term.teacher.post(reverse("cohort_send_mail", args=[term.cohort.pk]), {"kind": kind})
        time_machine.shift(timedelta(**later))
        mailoutbox.clear()
        tasks.remind_of_deadlines(now=timezone.now())
        tasks.send_mail(now=timezone.now())
        by_reader = {each.to[0].partition("@")[0]: each for each in mailoutbox}
        assert len(by_reader) == len(mailoutbox)
        return by_reader

    return deliver


def test_the_file_for_a_mail_merge(term, url, invited):
    due, title = "lessons, due June 10, 2026, 17:00 (Europe/Madrid)", "Week 1"
    term.cohort.assignments.update(title=title)
    rows = exported(term.teacher, url, "behind")[1:]
    assert [row[:5] for row in rows] == [
        ["Cai", "cai@example.org", "S3", "Missing work", f"{title}: 2 of 3 {due}"],
        ["Dee", "dee@example.org", "S4", "Never signed in", f"{title}: 0 of 3 {due}"],
        ["'=Lea", "learner@example.com", "", "Has not accepted the invitation", ""],
    ]
    assert [row[5].removeprefix("http://testserver") for row in rows] == [
        reverse("my_marks", args=[term.cohort.pk]),
        links.path_of(term.dee.sign_in_link),
        reverse("account_settings"),
    ]
    assert "This site sends no mail" in term.teacher.get(url).text


def test_a_link_that_the_cohort_did_not_make_is_not_given_away(term, url):
    admins = links.issue_link(term.dee, now=NOW)
    assert links.path_of(admins) not in str(exported(term.teacher, url, "behind"))


@pytest.mark.parametrize(("day", "reason"), [(21, "Due within two days"), (23, None)])
def test_an_extension_moves_it(term, url, day, reason):
    term.assignment.adjustments.create(user=term.cai, due_on=date(2026, 6, day))
    assert {row[0]: row[3] for row in exported(term.teacher, url, "behind")}.get("Cai") == reason


def test_an_invitation_brings_a_link_that_works_even_if_the_first_has_expired(term, invited, post, client):
    term.dee.sign_in_link.delete()
    sent = post("invitation")
    assert (set(sent), sent["dee"].reply_to) == ({"dee", "learner"}, ["mine@example.com"])
    assert "accept or decline" in sent["learner"].body
    client.post(re.search(r"http://\S+", sent["dee"].body)[0], {"password": NEW_PASSWORD})
    assert signed_in_as(client) == term.dee


def test_a_reminder_goes_once_a_day_in_the_cohorts_language(term, url, post):
    term.teacher.post(url, {"language": "es"})
    Cohort.objects.update(name="R&D\nBcc: x")
    [reminder] = post("reminder").values()
    assert (reminder.to, reminder.subject.endswith("R&D Bcc: x")) == (["cai@example.org"], True)
    assert "2 de 3 lecciones" in reminder.body
    assert [list(post("reminder", hours=hours)) for hours in (21, 0)] == [[], ["cai"]]


def test_whoever_has_caught_up_or_left_meanwhile_gets_nothing(term, post):
    for kind in Letter.Kind:
        letters.queue_letters(term.cohort, kind, term.cohort.instructors.get(), now=NOW)
    did(term.cai, withdraw=NOW)
    cohorts.leave(term.cohort, term.dee.pk, now=NOW)
    assert (post(), Letter.objects.filter(state="dropped").count()) == ({}, 2)


def test_each_deadline_has_one_reminder_if_the_cohort_asks(term, url, post):
    term.cohort.assignments.update(due_on=date(2026, 6, 21))
    term.assignment.adjustments.create(user=term.cai, due_on=date(2026, 6, 28))
    assert not post()
    term.teacher.post(url, {"language": "en", "sends_reminders": "on"})
    assert [list(post(**later)) for later in ({}, {"hours": 1}, {"days": 7}, {"hours": 4})] == [
        ["dee"],
        [],
        [],
        ["cai"],
    ]


def test_one_click_stops_the_mail_and_settings_bring_it_back(term, url, post):
    address = post("reminder")["cai"].extra_headers["List-Unsubscribe"].strip("<>")
    program = Client(enforce_csrf_checks=True)
    program.get(address)
    assert User.objects.get(pk=term.cai.pk).accepts_cohort_mail
    assert program.post(address.replace(f"/{term.cai.pk}.", f"/{term.ben.pk}.")).status_code == 404
    assert program.post(address, {"List-Unsubscribe": "One-Click"}).status_code == 200
    post(days=1)
    assert (post("reminder"), exported(term.teacher, url, "behind")[1][6]) == ({}, "Yes")
    own = browser_of(term.cai)
    own.post(own.get(reverse("account_settings")).context["mail_choice_url"], {"accept": "on"})
    post(days=1)
    assert list(post("reminder")) == ["cai"]


@pytest.mark.parametrize(
    ("error", "retried"),
    [
        (ConnectionRefusedError(), True),
        (smtplib.SMTPRecipientsRefused({"cai": (450, b"Later")}), True),
        (smtplib.SMTPRecipientsRefused({"cai": (550, b"No such user")}), False),
    ],
)
def test_mail_that_fails_is_retried_unless_the_address_is_refused(term, url, post, monkeypatch, error, retried):
    def fail(backend, messages):
        raise error

    with monkeypatch.context() as outage:
        outage.setattr(locmem.EmailBackend, "send_messages", fail)
        assert not post("reminder")
    assert ("Waiting: 1" if retried else "Could not be sent: 1") in term.teacher.get(url).text
    assert [bool(post(minutes=10)), bool(post(minutes=10))] == [retried, False]


def test_an_instructors_mail_is_limited(term, post, monkeypatch):
    monkeypatch.setattr(letters, "LETTERS_PER_DAY", 1)
    url = reverse("cohort_send_mail", args=[term.cohort.pk])
    assert [term.teacher.post(url, {"kind": kind}).status_code for kind in Letter.Kind] == [302, 413]


def test_the_record_is_exported_and_goes_with_the_account_or_after_a_month(term, post):
    post("reminder"), post("invitation")
    [letter] = json.loads(browser_of(term.cai).get(reverse("account_export")).getvalue())["account"]["letters"]
    assert (letter["kind"], letter["state"]) == ("reminder", "sent")
    delete_users(User.objects.filter(pk=term.cai.pk))
    assert Letter.objects.get().user == term.dee
    post(days=31)
    assert not Letter.objects.exists()
