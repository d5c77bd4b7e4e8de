import pytest
from playwright.sync_api import expect

from tests.learn.workbench.support import Bench, without_runtime

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("pool")]


def edit(block, old, new):
    text = block.locator("pre").text_content()
    block.get_by_role("button", name="Edit").click()
    expect(block.locator(".cm-content")).to_be_focused()
    block.page.keyboard.press("ControlOrMeta+a")
    block.page.keyboard.insert_text(text.replace(old, new))


def test_a_sample_is_edited_run_kept_and_restored(page, assert_accessible):
    page.goto("/en/courses/basics/hello/")
    code, reply = page.locator(".sample"), page.locator(".rpc-reply:visible")
    edit(code, "Hello", "Hola")
    code.get_by_role("button", name="Run sample").dblclick()
    expect(reply).to_contain_text("Hola, Ada!")
    assert_accessible(page)

    page.reload()
    expect(code.locator(".cm-content")).to_contain_text("Hola")
    code.get_by_role("button", name="Restore the original").click()
    expect(code.locator(".cm-content")).to_contain_text("Hello")
    expect(reply).to_contain_text("Hello, Ada!")


def test_the_landing_page_runs_without_downloading_python(page):
    fetched = []
    without_runtime(page.context).on("request", lambda request: fetched.append(request.url))
    page.goto("/en/")
    edit(page.locator(".rpc-request"), "rize", "rice")
    page.keyboard.press("ControlOrMeta+Enter")
    expect(page.locator(".rpc-reply:visible")).to_contain_text('"result": 4')
    assert not [url for url in fetched if "/runtime/" in url]


def test_a_sample_beside_an_editor_borrows_its_python(page, lessons_dir):
    lesson = lessons_dir / "basics/02-divide/en.md"
    lesson.write_text(lesson.read_text().replace("<!-- task", "```python script\nprint(6 * 7)\n```\n\n<!-- task"))
    bench = Bench(page).open("/en/courses/basics/divide/")
    bench.expect_runtime("ready")
    bench.button("Run sample").click()
    expect(page.locator(".rpc-output")).to_contain_text("Ran in your browser. 42")
    assert len(page.workers) == 1
