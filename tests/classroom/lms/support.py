"""A browser's part in a launch, for Django's test client."""

from urllib.parse import parse_qsl, urlsplit

import requests
from django.conf import settings
from django.test import Client

from academy.classroom.lms.courses import connection_code
from tests.access.forms import forms_in
from tests.classroom.lms.platform import Person

TEACHER = Person("t1", "Teacher", "teacher@example.org", "Instructor")


def student(key):
    return Person(f"id-{key}", key.title(), f"{key}@example.org")


def signed_launch(lms, browser, person, link=0, **claims):
    """The fields that the platform has the browser post."""
    to_platform = browser.get(lms.login_url(person, link, **claims)).url
    return lms.launch_fields(dict(parse_qsl(urlsplit(to_platform).query)))


def post_launch(browser, fields):
    """From another site, so without the session's cookie."""
    session = browser.cookies.pop(settings.SESSION_COOKIE_NAME, None)
    reply = browser.post("/lti/launch/", fields)
    assert not {settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME} & set(reply.cookies)
    if session:
        browser.cookies[settings.SESSION_COOKIE_NAME] = session
    return reply


def launch(lms, person, link=0, browser=None, **claims):
    browser = browser or Client()
    reply = post_launch(browser, signed_launch(lms, browser, person, link, **claims))
    return browser.get(reply.url, follow=True) if reply.status_code == 302 else reply


def in_frame(lms, person=TEACHER):
    """Deep linking, in a browser that keeps no cookie."""
    return Client(enforce_csrf_checks=True).post("/lti/launch/", signed_launch(lms, Client(), person, None))


def answer(page, **typed):
    [form] = forms_in(page.text)
    return Client(enforce_csrf_checks=True).post(form.action, form.fields | typed)


def add_link(lms, cohort, work):
    page = in_frame(lms)
    if 'name="code"' in page.text:
        page = answer(page, code=connection_code(cohort))
    [back] = forms_in(answer(page, work=work).text)
    requests.post(back.action, back.fields, timeout=10).raise_for_status()
    return lms.links[-1]
