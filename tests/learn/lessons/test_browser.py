import pytest
from playwright.sync_api import expect

from tests.content.support import edit

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

KINDS = "/en/courses/extras/question-kinds/"
STEPS = ["The client sends", "The SDK validates", "The function runs"]


def submit(quiz):
    quiz.get_by_role("button", name="Submit answer").press("Enter")


def test_every_kind_is_answered_in_place_by_keyboard(page, live_server, assert_accessible):
    page.goto(live_server.url + KINDS)
    one, several, order, gaps, match, predict = page.locator("form.quiz").all()

    one.get_by_label("Yes").press("Space")
    submit(one)
    expect(one.get_by_role("status")).to_be_focused()
    expect(one).to_contain_text("It has no id to reply to.")
    assert_accessible(page)
    one.get_by_label("No", exact=True).press("Space")
    one.get_by_role("button", name="Try again").press("Enter")
    expect(one).to_have_attribute("data-state", "right")
    expect(one.get_by_role("status")).to_be_focused()

    for name in ("id", "method"):
        several.get_by_label(name, exact=True).press("Space")
    for step in reversed(STEPS):
        order.get_by_role("button", name=f"Move up: {step}").press("Enter")
        page.keyboard.press("Enter")
    gaps.get_by_label("Gap 1").fill("isError")
    gaps.get_by_label("Gap 2").fill(" ToolError ")
    for code, meaning in [("-32700", "Not JSON"), ("-32601", "No such method"), ("-32602", "Invalid params")]:
        match.get_by_label(code).select_option(label=meaning)
    predict.get_by_label('"isError": true').press("Space")
    for quiz in (several, order, gaps, match, predict):
        submit(quiz)
        expect(quiz).to_have_attribute("data-state", "right")
        # The focus moves a moment after the swap, and would take the next key press with it.
        expect(quiz.get_by_role("status")).to_be_focused()

    expect(page.locator(".outline [aria-current]")).to_have_attribute("data-done", "")
    page.reload()
    expect(page.locator('form.quiz[data-state="right"]')).to_have_count(6)
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    assert_accessible(page)


def test_on_a_phone_every_gap_and_every_chosen_pair_can_be_read(page, live_server, lessons_dir):
    meaning = "Not JSON, so that the server cannot tell which request it is answering"
    edit(lessons_dir / "extras/01-question-kinds/en.md", "Not JSON", meaning)
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(live_server.url + KINDS)

    for gap in page.locator(".quiz-gap").all():
        box = gap.bounding_box()
        assert box["x"] + box["width"] < 375
    page.get_by_label("-32700").select_option(label=meaning)
    page.get_by_label("-32602", exact=True).select_option(label="Invalid params")
    expect(page.locator(".quiz-chosen")).to_have_text([meaning])


@pytest.mark.browser_context_args(java_script_enabled=False)
def test_ordering_works_with_javascript_off(page, live_server):
    page.goto(live_server.url + KINDS)
    order = page.locator("#question-put-in-order")
    for position, step in enumerate(STEPS, start=1):
        order.get_by_label(f"Position: {step}").select_option(str(position))
    submit(order)
    expect(order).to_contain_text("Correct.")


def test_a_failed_request_prompts_and_leaves_the_page_whole(page, live_server, learner, client):
    client.force_login(learner)
    page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": live_server.url}])
    page.goto(live_server.url + KINDS)
    quiz, prompt = page.locator("#question-pick-one"), page.locator("#prompt")
    quiz.get_by_label("Yes").check()

    whole_page = "<!doctype html><html><h1>Another page</h1></html>"
    for reply, words in [
        (lambda route: route.abort(), "The connection dropped"),
        (lambda route: route.fulfill(status=500, body=whole_page), "did not go through"),
        (lambda route: route.fulfill(status=200, body=whole_page), "session has changed or expired"),
    ]:
        page.route("**/questions/**", reply, times=1)
        submit(quiz)
        expect(prompt).to_contain_text(words)

    client.logout()
    submit(quiz)
    expect(prompt).to_contain_text("You were signed out")
    expect(page.locator("h1")).to_have_count(1)
    expect(quiz.get_by_label("Yes")).to_be_checked()

    # Signing in again from another tab brings a new session and a new CSRF token.
    client.force_login(learner)
    cookies = {"sessionid": client.session.session_key, "csrftoken": "n" * 32}
    page.context.add_cookies(
        [{"name": name, "value": value, "url": live_server.url} for name, value in cookies.items()]
    )
    submit(quiz)
    expect(quiz).to_contain_text("Not quite.")
    expect(prompt).to_be_hidden()


def test_copy_gives_plain_spaces_without_the_clipboard_api(page, live_server):
    page.add_init_script("""
        delete Navigator.prototype.clipboard;
        addEventListener("copy", ({ target }) => (window.copied = target.value));
    """)
    page.goto(f"{live_server.url}/en/courses/basics/hello/")
    page.locator(".sample pre").first.evaluate("pre => pre.append('\\u00a0\\u00a0pass')")
    page.locator(".sample").get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_focused()
    copied = page.evaluate("window.copied")
    assert copied.startswith("from mcp.server import MCPServer\n")
    assert copied.endswith("\n  pass")
