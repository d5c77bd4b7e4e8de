"""The editor itself, with a keyboard, a screen reader and a phone."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from academy.accounts.models import User
from academy.progress.lives import lives_of
from tests.learn.workbench.support import Bench, files_of, without_runtime

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
DIVIDE, LAB = "/en/l/divide/", "/en/l/withdraw/"


def tab_to(page, target):
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("(element) => element === document.activeElement"):
            return
    pytest.fail(f"Tab never reached {target}")


def test_it_indents_counts_completes_and_resets_with_undo(bench, page):
    bench.open(DIVIDE).write("def f():")
    page.keyboard.press("Enter")
    page.keyboard.type("raise ToolErr")
    page.get_by_role("option", name="ToolError").click()
    typed = "from mcp.server.mcpserver.exceptions import ToolError\ndef f():\n    raise ToolError"
    bench.expect_code(typed)
    expect(page.locator("[data-count]")).to_have_text(f"{len(typed)} characters")

    bench.button("Reset").click()
    bench.expect_code(files_of("divide").starter)
    bench.button("Undo").click()
    bench.expect_code(typed)


def test_a_tool_that_selects_and_types_at_once_replaces_the_whole_text(bench):
    bench.open(DIVIDE)

    for source in (files_of("withdraw").solution, "# one line"):
        bench.editor.fill(source)
        bench.expect_code(source)


def test_curly_quotes_and_hard_spaces_are_marked_and_mended_for_free(bench, page, pool):
    right = files_of("withdraw").solution + 'said = "Dijo “hola”"\n'
    bench.open(LAB)
    for wrong, line in [
        (right.replace('"Done."', "“Done.”"), 15),
        (right.replace("    return", "\u00a0" * 4 + "return"), 15),
    ]:
        bench.write(wrong)
        bench.press("Check", "failed")
        expect(page.locator(".cm-faulty")).to_contain_text("Done.")
        expect(page.locator(".cm-fault")).to_contain_text(f"Line {line}")

        bench.button("Fix it for me").click()

        bench.expect_code(right)
        expect(page.locator(".cm-fault")).to_have_count(0)
    assert lives_of(User.objects.get(), timezone.now()).count == 5


def test_a_whole_lesson_is_finished_by_keyboard(bench, page, pool):
    keys = page.keyboard
    bench.open(DIVIDE)
    for quiz, answer in zip(page.locator("form.quiz").all(), ("reaches the model", "false"), strict=True):
        tab_to(page, quiz.get_by_role("radio").first)
        keys.press("Space")
        for _ in range(3):
            if not quiz.get_by_label(answer).is_checked():
                keys.press("ArrowDown")
        tab_to(page, quiz.get_by_role("button"))
        keys.press("Enter")
        expect(quiz).to_have_attribute("data-state", "right")
        # The reply takes the focus a moment after it is drawn.
        expect(quiz.locator(":focus")).to_have_count(1)

    tab_to(page, bench.editor)
    expect(bench.editor).to_have_accessible_description("Ctrl Enter runs. Esc then Tab leaves the editor.")
    keys.press("ControlOrMeta+a")
    keys.insert_text(files_of("divide").solution)
    keys.press("ControlOrMeta+Enter")
    bench.expect_verdict("passed")
    keys.type("Tool")
    expect(page.get_by_role("listbox")).to_be_visible()
    keys.press("Escape")
    for stop in (bench.button("Run"), bench.button("Check"), bench.results):
        keys.press("Tab")
        expect(stop).to_be_focused()

    for _ in range(3):
        keys.press("Shift+Tab")
    keys.type("Error")
    keys.press("ControlOrMeta+Shift+Enter")
    keys.press("Escape")
    bench.expect_verdict("passed")
    tab_to(page, bench.results.get_by_role("link", name="Next lesson"))
    keys.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Lab: withdraw")


def test_the_same_verdict_twice_is_announced_twice(bench, page, pool):
    bench.open(DIVIDE)
    region = bench.results.get_by_role("status").element_handle()
    heard = []
    for _ in range(2):
        bench.press("Check", "failed")
        heard.append(region.text_content())

    assert all("Not yet" in words for words in heard)
    assert heard[0] != heard[1]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_lesson_with_its_results_and_dialogs_is_accessible(bench, page, pool, assert_accessible, theme):
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    bench.open(LAB).write(
        files_of("withdraw").starter.replace("    bank.b", "    print(1)\n    1 / (amount > 0)\n    bank.b")
    )
    bench.press("Check", "failed")
    page.evaluate("document.querySelectorAll('#workbench details').forEach((each) => (each.open = true))")
    assert_accessible(page)

    bench.write(files_of("withdraw").solution.replace("Done.", "Paid."))
    bench.press("Check", "passed")
    assert_accessible(page)
    bench.button("Solution").click()
    expect(page.get_by_role("dialog").locator("del")).to_contain_text("Paid.")
    assert_accessible(page)


def test_on_a_phone_nothing_overflows_and_the_key_row_types(new_context, pool):
    context = without_runtime(new_context(viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True))
    bench = Bench(context.new_page()).open("/es/l/withdraw/")
    code_tab = bench.page.get_by_role("tab", name="Código")
    code_tab.tap()
    bench.press("Comprobar", "failed")
    bench.page.evaluate("document.querySelectorAll('#workbench details').forEach((each) => (each.open = true))")
    assert bench.page.evaluate("document.documentElement.scrollWidth") <= 360

    code_tab.tap()
    bench.write("return")
    bench.page.keyboard.press("Backspace")
    for key in (":", "Aumentar la sangría"):
        bench.button(key).tap()

    bench.expect_code("    retur:")
    expect(bench.editor).to_be_focused()


def test_without_javascript_it_is_a_textarea_and_check_works(new_context, pool):
    page = new_context(java_script_enabled=False).new_page()
    page.goto(DIVIDE)
    page.get_by_label("Your code, server.py").fill(files_of("divide").solution)

    page.get_by_role("button", name="Check", exact=True).click()

    expect(page.locator("#results")).to_have_attribute("data-verdict", "passed")
    expect(page.locator("#source")).to_have_value(files_of("divide").solution)
