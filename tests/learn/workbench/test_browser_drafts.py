"""Nothing typed is lost, and nobody sees what the last person typed."""

import json

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from academy.progress.drafts import current_draft, save_draft
from academy.progress.lives import lives_of
from tests.learn.workbench.support import Bench, files_of, sign_in, without_runtime

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
DIVIDE = "/en/l/divide/"


def lose_saves(page):
    page.route("**/drafts/**", lambda route: route.abort() if route.request.method == "POST" else route.fallback())


def test_text_never_run_survives_leaving_at_once_back_a_reload_and_another_language(bench, page):
    bench.open(DIVIDE).write("# borrador")
    page.keyboard.type(" ñ")

    page.goto("/en/l/hello/")
    page.go_back()
    bench.expect_code("# borrador ñ")
    page.reload()
    bench.expect_code("# borrador ñ")
    bench.open("/es/l/divide/").expect_code("# borrador ñ")
    expect(page.locator("[data-conflict-notice]")).to_be_hidden()


@pytest.mark.parametrize(("failure", "words"), [("500", "on our side"), ("dropped", "connection dropped")])
def test_a_check_that_breaks_says_so_and_keeps_the_code_and_the_life(bench, page, client, learner, failure, words):
    sign_in(page.context, client, learner)
    lose_saves(page)
    page.route(
        "**/check/", lambda route: route.fulfill(status=500, body="<html>") if failure == "500" else route.abort()
    )
    bench.open("/en/l/withdraw/").write("# mine")

    bench.press("Check", "unavailable")

    expect(bench.results).to_contain_text(words)
    bench.expect_saving("local")
    page.unroute("**/drafts/**")
    page.reload()
    bench.expect_code("# mine")
    bench.expect_saving("saved")
    assert lives_of(learner, timezone.now()).count == 5


def test_a_save_past_a_limit_says_why_and_is_sent_again(bench, page, client, learner, monkeypatch):
    sign_in(page.context, client, learner)
    with monkeypatch.context() as patch:
        patch.setattr("academy.accounts.limits.WRITES_PER_MINUTE", 0)
        bench.open(DIVIDE).write("# mine")
        expect(page.get_by_text("That was too much in one minute")).to_be_visible()
        bench.expect_saving("local")
    page.evaluate("dispatchEvent(new Event('online'))")
    bench.expect_saving("saved")
    expect(page.get_by_text("That was too much in one minute")).to_be_hidden()
    assert current_draft(learner, "divide").source == "# mine"


def test_a_save_whose_reply_was_lost_is_no_conflict(bench, page, client, learner):
    sign_in(page.context, client, learner)
    bench.open(DIVIDE)
    page.route("**/drafts/**", lambda route: (route.fetch(), route.abort()), times=1)
    bench.write("# first")
    bench.expect_saving("local")

    bench.save("# second")

    draft = current_draft(learner, "divide")
    assert (draft.source, draft.rivals) == ("# second", ())


def test_the_next_person_on_a_computer_gets_the_starter_and_the_first_gets_their_text_back(
    bench, page, client, learner, author
):
    sign_in(page.context, client, learner)
    lose_saves(page)
    bench.open(DIVIDE).write("# de A")
    bench.expect_saving("local")

    sign_in(page.context, client, author)
    page.reload()
    expect(bench.editor).to_contain_text("calculator")
    page.context.clear_cookies()
    bench.open(DIVIDE).expect_code(files_of("divide").starter)
    sign_in(page.context, client, learner)
    bench.open(DIVIDE).expect_code("# de A")
    assert current_draft(author, "divide") is None


def test_a_reader_whose_text_never_reached_the_server_keeps_it_with_an_account(bench, page, client, learner):
    lose_saves(page)
    bench.open(DIVIDE).write("# offline")
    bench.expect_saving("local")
    page.goto("/en/")

    page.unroute("**/drafts/**")
    sign_in(page.context, client, learner)
    bench.open(DIVIDE).expect_saving("saved")

    assert current_draft(learner, "divide").source == "# offline"
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('draft:'))") == []


def test_an_ended_session_prompts_keeps_the_code_and_can_be_resumed_or_left(bench, page, client, learner, pool):
    solution = files_of("divide").solution
    sign_in(page.context, client, learner)
    bench.open(DIVIDE)
    page.context.clear_cookies()
    bench.write(solution)

    bench.press("Check", "unavailable")
    expect(page.get_by_role("link", name="Sign in again")).to_be_visible()
    expect(page.locator("main main, #results form")).to_have_count(0)
    bench.expect_code(solution)

    sign_in(page.context, client, learner)
    bench.press("Check", "passed")
    expect(page.get_by_role("link", name="Sign in again")).to_be_hidden()

    client.logout()
    bench.write("# as a guest")
    bench.button("Go on with this code").click()
    bench.expect_saving("saved")
    bench.open(DIVIDE).expect_code("# as a guest")
    assert current_draft(learner, "divide").source == solution


def test_another_device_shows_the_code_and_catches_up_when_looked_at(bench, page, new_context, client, learner):
    sign_in(page.context, client, learner)
    bench.open(DIVIDE).save("# laptop")
    context = without_runtime(new_context())
    context.add_cookies(page.context.cookies())
    phone = Bench(context.new_page()).open(DIVIDE)
    phone.expect_code("# laptop")

    phone.save("# phone")
    page.evaluate("dispatchEvent(new Event('focus'))")

    bench.expect_code("# phone")


@pytest.mark.parametrize(
    ("choice", "kept"), [("Use this version", "# phone"), ("Keep the version in the editor", "# laptop")]
)
def test_two_versions_are_both_kept_until_the_learner_picks(bench, page, client, learner, choice, kept):
    sign_in(page.context, client, learner)
    lose_saves(page)
    bench.open(DIVIDE).write("# laptop")
    save_draft(learner, "divide", "# phone", base_version=0, now=timezone.now())
    page.unroute("**/drafts/**")
    page.reload()
    notice = page.locator("[data-conflict-notice]")
    expect(notice).to_contain_text("# phone")

    bench.button(choice).click()

    expect(notice).to_be_hidden()
    bench.expect_code(kept)
    draft = current_draft(learner, "divide")
    assert (draft.source, draft.rivals) == (kept, ())


def test_code_that_was_reset_comes_back_from_the_history_after_a_reload(bench, page, assert_accessible):
    lose_saves(page)
    bench.open(DIVIDE).write("# never saved")
    bench.button("Reset").click()
    page.unroute("**/drafts/**")
    page.reload()
    bench.expect_saving("saved")

    bench.button("Replaced code").click()
    expect(bench.button("Restore")).to_be_visible()
    assert_accessible(page)
    bench.button("Restore").click()

    bench.expect_code("# never saved")


def test_two_tabs_with_no_connection_both_keep_their_text(bench, page, client, learner):
    sign_in(page.context, client, learner)
    tabs = [Bench(page.context.new_page()) for _ in range(2)]
    for tab in tabs:
        lose_saves(tab.open(DIVIDE).page)
    for tab, text in zip(tabs, ("# one", "# two"), strict=True):
        tab.write(text)
        tab.expect_saving("local")
    for tab in tabs:
        tab.page.close()

    bench.open(DIVIDE).expect_saving("saved")

    draft = current_draft(learner, "divide")
    assert {draft.source, *(rival.source for rival in draft.rivals)} == {"# one", "# two"}


def test_text_that_the_first_release_left_unsent_is_saved(bench, page, client, learner):
    sign_in(page.context, client, learner)
    page.goto("/en/")
    record = json.dumps({"source": "# from before", "version": 0, "unconfirmed": None})
    page.evaluate(
        "([key, record]) => localStorage.setItem(key, record)", [f"draft:{learner.storage_key}:divide", record]
    )

    bench.open(DIVIDE).expect_saving("saved")

    assert current_draft(learner, "divide").source == "# from before"


def test_a_long_other_version_is_fetched_when_it_is_picked(bench, page, client, learner):
    sign_in(page.context, client, learner)
    for source in ("# long\n" * 3000, "# short"):
        save_draft(learner, "divide", source, base_version=0, now=timezone.now())

    bench.open(DIVIDE).button("Use this version").click()

    bench.expect_code("# long\n" * 3000)
