import pytest
from playwright.sync_api import expect

from tests.tutor.model_server import calls, drips, says

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("pool")]


def open_panel(bench):
    bench.open("/en/courses/basics/divide/")
    bench.page.get_by_role("link", name="Model", exact=True).click()
    bench.page.get_by_label("The user's request").fill("Share 6 among nobody")
    return bench.page.locator("#practice-model")


def test_the_learner_sees_only_what_a_model_would_until_they_answer(bench, divide, assert_accessible):
    panel = open_panel(bench)
    bench.button("Be the model").click()
    panel.get_by_label("a", exact=True).fill("6")
    panel.get_by_label("b", exact=True).fill("0")
    bench.button("Call").click()
    expect(panel.locator(".step-call > pre")).to_have_text("Error executing tool divide")
    expect(panel.get_by_text("What the model did not see", exact=True)).to_be_hidden()

    bench.write(divide.exercise.solution)
    bench.button("Call").click()
    expect(panel.locator(".step-call > pre")).to_contain_text("zero")
    panel.get_by_label("When you know enough, answer the user").fill("Nobody cannot share.")
    bench.button("Send the answer").click()
    expect(panel.get_by_text("What the model did not see", exact=True)).to_be_visible()
    assert_accessible(bench.page)


def test_a_model_is_watched_and_stopped(bench, model):
    model.will(calls(("divide", {"a": 6, "b": 2})), says("Each gets 3."), drips)
    panel = open_panel(bench)
    bench.button("Watch a model").click()
    expect(panel.locator(".step")).to_contain_text(["Share 6", "divide(a=6, b=2)", "Each gets 3."])
    expect(panel.get_by_role("button", name="Stop")).to_be_hidden()

    bench.button("Watch a model").click()
    expect(panel.locator(".step-model")).to_contain_text("and and")
    panel.get_by_role("button", name="Stop").click()
    expect(panel.locator(".notice")).to_have_text("Stopped.")
    assert model.hung_up.wait(5)


def test_the_playground_has_the_panel_too(bench):
    bench.open("/en/playground/")
    bench.page.locator("#practice-model > summary").click()
    bench.button("Be the model").click()
    expect(bench.page.locator("#practice-model .offer > summary")).to_have_text(["Tool add_note"])
