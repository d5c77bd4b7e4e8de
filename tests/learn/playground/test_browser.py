import zipfile

import pytest
from playwright.sync_api import expect

from tests.learn.workbench.support import Bench

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def call(page, offer, button, **values):
    """Fills in an offer's form, sends it, and returns the turn that this adds."""
    form = page.locator(".offer").filter(has=page.locator("summary", has_text=offer))
    if not form.get_by_role("button").is_visible():
        form.locator("summary").click()
    for label, value in values.items():
        form.get_by_label(label, exact=True).fill(value)
    with page.expect_response("**/turn/**"):
        form.get_by_role("button", name=button).click()
    expect(page.locator("#results [aria-busy]")).to_have_count(0)
    return page.locator(".turn").first


def test_a_server_is_listed_called_and_restarted_in_the_browser(page, pool, assert_accessible):
    bench = Bench(page).open("/en/playground/")
    bench.expect_runtime("ready")
    bench.button("Run").click()
    expect(page.locator("[data-offers] summary")).to_have_text(
        ["Tool add_note", "Resource notebook://titles", "Template notes://{title}", "Prompt summarise"]
    )

    expect(call(page, "add_note", "Call", title="a", text="<b>hola</b>")).to_contain_text("Success")
    expect(call(page, "add_note", "Call")).to_contain_text("Tool error")
    expect(call(page, "notes://", "Read", URI="notes://a")).to_contain_text("<b>hola</b>")
    expect(call(page, "summarise", "Get", title="a")).to_contain_text("In one line: <b>hola</b>")
    page.get_by_text("A raw line").click()
    page.get_by_label("Start from an example").select_option(label="A method that does not exist")
    expect(call(page, "A raw line", "Send")).to_contain_text("Protocol error -32601")
    expect(bench.results).to_have_attribute("data-ran-on", "browser")
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        assert_accessible(page)

    bench.button("Restart").click()
    expect(page.locator(".turn")).to_have_count(1)
    expect(call(page, "add_note", "Call")).to_contain_text("Success")

    bench.write(page.locator("#source").input_value().replace('return f"notes://{title}"', 'return "edited"'))
    expect(call(page, "add_note", "Call")).to_contain_text("edited")
    expect(bench.results).to_contain_text("The code changed")


def test_a_sample_opens_and_runs_and_the_learners_own_server_is_kept(bench, page, pool):
    bench.open("/en/playground/").write("# my own")
    page.goto("/en/l/hello/")
    page.get_by_role("link", name="Open in playground").click()
    expect(bench.editor).to_contain_text("greeter")
    expect(page.locator(".turn")).to_have_count(0)

    expect(call(page, "A raw line", "Send")).to_contain_text("Hello, Ada!")
    expect(bench.results).to_have_attribute("data-ran-on", "server")

    page.get_by_role("link", name="Your own server").click()
    bench.expect_code("# my own")
    with page.expect_download() as download:
        bench.button("Download").click()
    assert zipfile.ZipFile(download.value.path()).read("server.py") == b"# my own"


def test_on_a_phone_run_brings_a_scripts_result_into_view(bench, page, pool):
    page.set_viewport_size({"width": 375, "height": 500})
    bench.open("/en/playground/").write("print('hola')")

    bench.button("Run").click()

    expect(page.get_by_text("The file ran to its end.", exact=True)).to_be_in_viewport()
