"""The studio in Chromium."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from academy.content.library import current_library
from academy.progress.answers import answer_question
from academy.progress.checks import check_attempt
from academy.progress.standing import completed_lesson_ids, standing_of
from tests.learn.workbench.support import sign_in, without_runtime
from tests.studio.support import as_a_learner, drafted, workspace
from tests.studio.test_files import picture

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def type_at_the_end(page, text):
    page.locator("#draft .cm-content").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text(text)


def replace(page, old, new):
    text = page.locator("#text").input_value()
    assert old in text
    page.locator("#draft .cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text.replace(old, new))


def expect_saving(page, state):
    expect(page.locator("[data-saving]")).to_have_attribute("data-saving", state)


def expect_outcome(page, outcome):
    expect(page.locator(f"#report [data-outcome={outcome}]")).to_be_visible(timeout=180_000)


def finish(learner, lesson):
    now = timezone.now()
    for question in lesson.page("en").questions:
        right = [option.id for option in question.options if option.correct]
        answer_question(learner, lesson, question, right, language="en", now=now)
    check_attempt(learner, lesson, lesson.exercise.solution, language="en", key="a", ticket=None, now=now)
    return standing_of(learner, now).xp


def test_a_lesson_is_created_broken_fixed_published_and_renamed(
    live_server, page, context, client, author, learner, pool, assert_accessible
):
    sign_in(without_runtime(context), client, author)
    page.goto(f"{live_server.url}/en/studio/")
    assert_accessible(page)
    page.get_by_role("link", name="New lesson").click()
    page.get_by_label("Title in English").fill("Split a bill")
    press(page, "Create the draft")

    replace(page, "Start from something that goes wrong.", "Four friends and **one bill**.")
    expect(page.locator("#preview strong", has_text="one bill")).to_be_visible()
    page.get_by_text("Add an image").click()
    page.locator("#new-image").set_input_files({"name": "Bill.png", "mimeType": "image/png", "buffer": picture()})
    press(page, "Upload")
    expect(page.locator("#preview img")).to_have_js_property("naturalWidth", 4)

    replace(page, "- [x] The model", "- [ ] The model")
    expect(page.locator("#report [data-severity=error]").first).to_be_visible()
    page.locator("#report a[data-file='en.md']").first.click()
    expect(page.locator(".cm-fault").first).to_be_visible()
    assert_accessible(page)
    replace(page, "- [ ] The model", "- [x] The model")

    page.get_by_role("link", name="solution.py").click()
    expect(page.locator("#open-file")).to_have_text("solution.py")
    replace(page, "total / people", "-1.5")
    press(page, "Publish")
    expect_outcome(page, "failed")
    expect(page.locator("#report")).to_contain_text("The solution fails the scenario splits")
    assert as_a_learner("split-a-bill").status_code == 404

    replace(page, "-1.5", "total / people")
    press(page, "Publish")
    expect_outcome(page, "published")
    xp = finish(learner, current_library().lesson("split-a-bill"))
    old_link = as_a_learner("split-a-bill").redirect_chain[-1][0]

    page.get_by_role("link", name="Rename or move").click()
    page.get_by_label("Title in English").fill("Share the cost")
    page.get_by_label("Folder name").fill("share-the-cost")
    page.get_by_label("Course").select_option("extras")
    press(page, "Apply the changes")
    expect(page.get_by_role("heading", level=1)).to_have_text("Share the cost")

    sign_in(context, client, learner)
    page.goto(live_server.url + old_link)
    expect(page).to_have_url(f"{live_server.url}/en/courses/extras/split-a-bill/")
    expect(page.get_by_role("heading", level=1)).to_have_text("Share the cost")
    expect(page.get_by_text("one bill")).to_be_visible()
    expect(page.locator("#standing")).to_contain_text(str(xp))
    assert "split-a-bill" in completed_lesson_ids(learner)


def test_text_outlives_a_dropped_connection_an_ended_session_and_a_colleague(
    live_server, page, context, client, author, bo, assert_accessible
):
    sign_in(context, client, author)
    address = f"{live_server.url}/en/studio/lessons/hello/"
    page.goto(address)

    context.set_offline(True)
    type_at_the_end(page, "\nOffline ñ.\n")
    expect_saving(page, "offline")
    context.set_offline(False)
    expect_saving(page, "saved")
    assert "Offline ñ." in drafted("hello")

    context.clear_cookies(name="sessionid")
    type_at_the_end(page, "\nSigned out.\n")
    expect_saving(page, "session")
    page.reload()
    bo.open("hello").append("A colleague.")
    sign_in(context, client, author)
    page.goto(address)
    expect_saving(page, "conflict")

    page.get_by_role("link", name="Compare them").click()
    expect(page.locator(".studio-conflict ins")).to_have_text("Signed out.")
    expect(page.locator(".studio-conflict del")).to_have_text("A colleague.")
    assert_accessible(page)
    press(page, "Keep version 2")
    expect(page.locator("#preview")).to_contain_text("Signed out.")
    assert not workspace("hello").draft.rivals


@pytest.fixture
def editor(live_server, page, context, client, author):
    sign_in(context, client, author)
    page.goto(f"{live_server.url}/en/studio/lessons/hello/")
    return page


def lose_the_next_reply(page):
    page.route("**/studio/lessons/hello/?*", lambda route: (route.fetch(), route.abort()), times=1)


def test_a_colleagues_edit_is_merged_without_moving_the_cursor_though_a_reply_is_lost(editor, bo):
    bo.open("hello").replace("\n## ", "\nA colleague.\n\n## ")
    lose_the_next_reply(editor)
    type_at_the_end(editor, "\nOne")
    expect_saving(editor, "offline")
    editor.keyboard.insert_text(" two")
    expect_saving(editor, "merged")
    editor.keyboard.insert_text(" three")
    expect_saving(editor, "saved")
    assert editor.locator("#text").input_value() == drafted("hello")
    assert "A colleague." in drafted("hello")
    assert drafted("hello").endswith("\nOne two three")


def test_the_texts_of_two_offline_tabs_and_of_the_last_release_all_survive(editor, context, author):
    address, other = editor.url, context.new_page()
    other.goto(address)
    start = workspace("hello")
    old_copy = {"text": drafted("hello").replace("\n## ", "\nOld copy.\n\n## ", 1), "seen": start.fingerprint("en.md")}
    old_key = f"studio:{author.storage_key}:/studio/lessons/hello/?file=en.md"
    other.evaluate("([key, copy]) => localStorage.setItem(key, JSON.stringify(copy))", [old_key, old_copy])
    context.set_offline(True)
    for tab, words in ((editor, "First tab."), (other, "Second tab.")):
        type_at_the_end(tab, f"\n{words}\n")
        expect_saving(tab, "offline")
    editor.close()
    other.close()

    context.set_offline(False)
    (page := context.new_page()).goto(address)

    expect_saving(page, "conflict")
    kept = drafted("hello") + workspace("hello").draft.rivals[0].content.decode()
    assert all(words in kept for words in ("First tab.", "Second tab.", "Old copy."))
    assert page.locator("#text").input_value() == drafted("hello")
    assert not page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('studio:'))")


def test_publish_tells_the_truth_offline_after_a_lost_reply_and_on_a_double_click(editor, context, bo):
    type_at_the_end(editor, "\nReady.\n")
    expect_saving(editor, "saved")
    context.set_offline(True)
    press(editor, "Publish")
    expect(editor.locator("#report")).to_contain_text("Press the button again")
    expect_saving(editor, "idle")
    context.set_offline(False)

    bo.open("hello").append("Half-writ")
    editor.get_by_role("button", name="Publish", exact=True).dblclick(delay=300)
    expect(editor.locator("#report")).to_contain_text("has edited en.md since you opened")
    assert "Ready." not in as_a_learner("hello").text

    lose_the_next_reply(editor)
    press(editor, "Publish")
    expect_outcome(editor, "unanswered")
    press(editor, "Publish")
    expect(editor.locator("#report")).to_contain_text("Learners already have")
    assert "Ready." in as_a_learner("hello").text
