import json

import pytest
from playwright.sync_api import expect

from tests.tutor.fixtures import divide_with
from tests.tutor.model_server import says, stalls

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("verdicts")]


def ask(page, question):
    page.get_by_label("Ask the tutor").fill(question)
    page.get_by_role("button", name="Ask").click()


def type_code(page, source):
    page.locator("form.editor .cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def test_a_visitor_takes_a_hint_and_asks_about_the_code_in_the_editor(page, live_server, assert_accessible):
    page.goto(f"{live_server}/en/l/divide/")
    log = page.locator("#tutor-log")

    page.get_by_role("button", name="Show hint 1 of 3").click()
    expect(page.locator("#hint-1")).to_be_focused()
    type_code(page, divide_with("return a / b if b else nothing"))
    ask(page, "I'm stuck")

    expect(log).to_contain_text("name 'nothing' is not defined")
    expect(page.locator("#tutor-status")).to_contain_text("Division by zero")
    expect(page.locator("#hint-2")).to_be_visible()
    page.get_by_role("button", name="Show hint 3 of 3").click()
    expect(page.locator("#hint-3")).to_be_visible()
    assert_accessible(page)

    page.reload()
    expect(log).to_contain_text("I'm stuck")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear conversation").click()
    expect(log).to_be_hidden()


def test_a_reply_streams_stops_and_a_review_follows_a_check(page, live_server, model, divide):
    review = json.dumps({"actionable": {"reason": "It names no other value.", "verdict": "partly"}})
    model.will(stalls(after="What is `b`? <img src=x onerror=alert(1)>"), says(review))
    page.goto(f"{live_server}/en/l/divide/")
    tutor = page.locator("#tutor")

    ask(page, "Why?")
    expect(tutor).to_contain_text("What is b? <img")
    tutor.get_by_role("button", name="Stop").click()

    expect(tutor.locator(".tutor-state")).to_have_text("Reply stopped.")
    assert model.hung_up.wait(20)
    expect(tutor.get_by_role("button", name="Review my code")).to_be_hidden()

    type_code(page, divide.exercise.solution)
    page.get_by_role("button", name="Check", exact=True).click()
    tutor.get_by_role("button", name="Review my code").click()
    expect(tutor).to_contain_text("Partly met. It names no other value.")


def test_a_question_that_does_not_get_through_stays_in_the_box(page, live_server):
    page.goto(f"{live_server}/en/l/hello/")
    page.route("**/tutor/ask/", lambda route: route.fulfill(status=500, body="<h1>Oops</h1>"))

    ask(page, "Can a tool be async?")

    expect(page.locator("#prompt")).to_be_visible()
    expect(page.get_by_label("Ask the tutor")).to_have_value("Can a tool be async?")
