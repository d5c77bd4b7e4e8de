import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
DIVIDE = "/en/l/divide/"
WIDE_TABLE = """
| URI | Form | Type |
| --- | --- | --- |
| `museum://catalogue` | `museum.catalogue_of_exhibits()` | `application/json` |
"""


def test_the_editor_lines_up_with_the_tutor_and_the_task_stays_in_view(bench, page):
    page.set_viewport_size({"width": 1280, "height": 700})
    bench.open(DIVIDE)
    editor, tutor = (page.locator(selector).bounding_box() for selector in ("form.editor", "#tutor"))
    assert (editor["x"], editor["width"]) == (tutor["x"], tutor["width"])

    bench.results.evaluate("results => { results.style.height = '3000px'; results.scrollIntoView({block: 'end'}) }")

    expect(page.locator(".scenario-list").last).to_be_in_viewport()


def test_no_column_of_a_tasks_table_is_out_of_sight(bench, page, lessons_dir):
    lesson = lessons_dir / "basics/02-divide/en.md"
    lesson.write_text(lesson.read_text().replace("<!-- task -->", f"<!-- task -->\n{WIDE_TABLE}"))
    page.set_viewport_size({"width": 375, "height": 700})

    bench.open(DIVIDE)

    assert page.locator(".workbench-brief .table-scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
