import pytest
from playwright.sync_api import expect

from tests.learn.workbench.support import files_of

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
DIVIDE = "/en/l/divide/"
WIDE_TABLE = """
| URI | Form | Type |
| --- | --- | --- |
| `museum://catalogue` | `museum.catalogue_of_exhibits()` | `application/json` |
"""


def link(page, name):
    return page.get_by_role("navigation", name="Parts of this lesson").get_by_role("link", name=name, exact=True)


def test_the_code_and_the_reason_stay_in_view_beside_the_task_the_hints_and_the_tutor(
    bench, page, pool, assert_accessible
):
    page.set_viewport_size({"width": 1280, "height": 800})
    bench.open(DIVIDE)
    expect(page.locator("h1")).to_be_in_viewport()
    expect(bench.editor).to_be_in_viewport()
    page.evaluate("scrollTo(0, 120)")

    bench.press("Run", "failed")

    assert page.evaluate("scrollY") == 120
    for name, target in [("Task", "#exercise-title"), ("Hints", "#tutor-hint-list"), ("Tutor", "#tutor-question")]:
        link(page, name).click()
        expect(page.locator(target)).to_be_in_viewport()
        expect(bench.editor).to_be_in_viewport()
        expect(bench.results.locator(".verdict-fault, [open] .scenario-message").first).to_be_in_viewport(ratio=1)
    link(page, "Lesson").press("Enter")
    page.wait_for_function("() => scrollY === 120")
    assert_accessible(page)


def test_the_divider_moves_by_pointer_and_by_keyboard_and_is_remembered(bench, page):
    page.set_viewport_size({"width": 1200, "height": 800})
    bench.open(DIVIDE)
    page.mouse.move(600, 400)
    page.mouse.down()
    page.mouse.move(480, 400)
    page.mouse.up()
    page.get_by_role("separator", name="Width of the lesson").press("ArrowRight")

    bench.open(DIVIDE)

    expect(page.locator("#code")).to_have_css("left", "504px")


def test_a_phones_tabs_keep_their_places(bench, page, pool, assert_accessible):
    page.set_viewport_size({"width": 375, "height": 700})
    bench.open(DIVIDE)
    read, code, result = (page.get_by_role("tab", name=name) for name in ("Read", "Code", "Result"))
    scroller = page.locator("form.editor .cm-scroller")
    expect(bench.editor).to_be_hidden()
    page.evaluate("scrollTo(0, 300)")
    top = page.locator(".lesson-body").bounding_box()["y"]

    read.press("ArrowRight")
    bench.write("\n" * 80 + files_of("divide").starter.replace("a / b", "0"))
    place = scroller.evaluate("box => box.scrollTop")
    page.keyboard.press("ControlOrMeta+Enter")
    bench.expect_verdict("failed")
    expect(result).to_have_attribute("aria-selected", "true")
    expect(bench.results).to_be_focused()
    assert_accessible(page)

    code.click()
    # To within a line, since the editor only estimates the height of lines that it has not drawn.
    assert scroller.evaluate("box => box.scrollTop") == pytest.approx(place, abs=20)
    assert place > 1000
    read.click()
    assert page.locator(".lesson-body").bounding_box()["y"] == pytest.approx(top, abs=1)
    result.click()
    page.get_by_role("link", name="Stuck?").click()
    expect(page.locator("#tutor-hint-list")).to_be_in_viewport()


def test_in_print_the_code_follows_the_task(bench, page):
    bench.open(DIVIDE)
    page.emulate_media(media="print")
    task, editor = (page.locator(selector).bounding_box() for selector in (".workbench-brief", "form.editor"))
    assert editor["y"] >= task["y"] + task["height"]


def test_a_download_with_no_connection_leaves_the_page_as_it_was(bench, page):
    bench.open(DIVIDE).write("# mine")
    with page.expect_download() as started:
        bench.button("Download").click()
    assert started.value.suggested_filename.endswith(".zip")
    assert "django_language" not in {cookie["name"] for cookie in page.context.cookies()}

    page.context.set_offline(True)
    bench.button("Download").click()

    expect(page.locator("#prompt")).to_contain_text("The connection dropped")
    bench.expect_code("# mine")


def test_no_column_of_a_tasks_table_is_out_of_sight(bench, page, lessons_dir):
    lesson = lessons_dir / "basics/02-divide/en.md"
    lesson.write_text(lesson.read_text().replace("<!-- task -->", f"<!-- task -->\n{WIDE_TABLE}"))
    page.set_viewport_size({"width": 375, "height": 700})

    bench.open(DIVIDE)

    assert page.locator(".workbench-brief .table-scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
