"""Sign-in, sign-up, a merge and a cohort, over a link that is slow or loses replies, and with a double click."""

from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from academy.accounts.models import Cohort, User
from academy.progress.standing import completed_lesson_ids
from tests.accounts.support import PASSWORD, browser_of, finish, instructor_with_cohort, link_for

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


class Relay(BaseHTTPRequestHandler):
    """Stands between the browser and the site. Playwright's own routing would keep the cookies of a lost reply."""

    def do_GET(self):
        link = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        trouble = link.trouble if self.command == "POST" else None
        if trouble == "slow link":
            link.trouble = None
        with closing(HTTPConnection(link.site)) as site:
            site.request(self.command, self.path, body, dict(self.headers))
            reply = site.getresponse()
            content = reply.read()
        if trouble:
            link.answered.set()
        if trouble == "slow link":
            link.pressed_again.wait(30)
        if trouble == "lost reply":
            return
        with suppress(ConnectionError):  # The browser has given up on this request.
            self.send_response_only(reply.status)
            for header in reply.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

    def do_POST(self):
        self.do_GET()


@pytest.fixture
def link(live_server):
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.site, server.trouble = urlsplit(live_server.url).netloc, None
        server.answered, server.pressed_again = Event(), Event()
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def open_as(page, link):
    def open_page(user, path):
        origin = f"http://127.0.0.1:{link.server_port}"
        page.context.add_cookies([{"name": "sessionid", "value": browser_of(user).session.session_key, "url": origin}])
        page.goto(origin + path)

    return open_page


@pytest.fixture(params=["slow link", "lost reply", "double click"])
def press_twice(request, page, link):
    def press(name):
        button = page.get_by_role("button", name=name, exact=True)
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        # The mouse, because a locator would wait for the first press to finish.
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        link.answered.clear()
        link.pressed_again.clear()
        link.trouble = "lost reply" if request.param == "lost reply" else "slow link"
        if request.param == "lost reply":
            with page.expect_event("requestfailed"):
                page.mouse.click(*spot)
            page.wait_for_url("chrome-error://**")
            link.trouble = None
            page.reload()
            return
        with page.expect_request(lambda sent: sent.method == "POST"):
            page.mouse.click(*spot)
        if request.param == "slow link":
            assert link.answered.wait(30)
        with page.expect_event("load"):
            with page.expect_request(lambda sent: sent.method == "POST"):
                page.mouse.click(*spot)
            link.pressed_again.set()
        assert link.answered.wait(30)

    return press


def test_a_guest_signs_in_and_merges(page, open_as, press_twice, guest, learner):
    finish(guest, "hello")
    open_as(guest, "/en/accounts/login/?next=/en/join/")
    page.get_by_label("Email").fill(learner.email)
    page.get_by_label("Password").fill(PASSWORD)
    press_twice("Sign in")
    expect(page.get_by_role("heading", name="Is this progress yours?")).to_be_visible()
    press_twice("Add it to my account")
    expect(page.get_by_text("is now part of your account")).to_be_visible()
    assert (User.objects.get(), completed_lesson_ids(learner)) == (learner, {"hello"})


def test_a_guest_signs_up(page, open_as, press_twice, guest):
    finish(guest, "hello")
    open_as(guest, "/en/accounts/signup/?next=/en/join/")
    page.get_by_label("Email").fill("ana@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    press_twice("Sign up")
    expect(page.get_by_text("Signed in as ana@example.com")).to_be_visible()
    expect(page.locator(".standing-xp")).to_have_text("10 XP")
    assert User.objects.get() == guest


def test_a_guest_uses_a_sign_in_link(page, open_as, press_twice, guest, learner):
    open_as(guest, link_for(learner))
    page.get_by_label("New password").fill(PASSWORD)
    press_twice("Save and sign in")
    expect(page.get_by_role("heading", name="Is this progress yours?")).to_be_visible()


def test_an_instructor_makes_a_cohort_and_a_learner_accepts(page, open_as, press_twice, learner):
    open_as(instructor_with_cohort("eva")[0], "/en/reports/cohorts/")
    page.get_by_label("Name").fill("Grupo B")
    press_twice("Create the cohort")
    page.get_by_role("link", name="Import a roster").click()
    page.get_by_label("paste").fill(f"ana@example.com\n{learner.email}")
    page.get_by_role("button", name="Preview").click()
    press_twice("Import this roster")
    expect(page.get_by_text("1 learner was added")).to_be_visible()
    expect(page.get_by_text("1 learner already had an account")).to_be_visible()
    expect(page.locator(".long-link")).to_have_count(1)

    open_as(learner, "/en/accounts/settings/")
    press_twice("Accept")
    expect(page.get_by_text("You have joined Grupo B")).to_be_visible()
    assert Cohort.objects.get(name="Grupo B").enrolments.count() == 2
