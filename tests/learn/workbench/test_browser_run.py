"""Run in the browser's worker. Starting it is slow, so each test gets all it can from one page."""

import pytest
from playwright.sync_api import expect

from tests.learn.workbench.support import LOOP, Bench, files_of

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
DIVIDE = "/en/l/divide/"
_READ_STATUS = """(path) => {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(path, location), false);
  try { request.send(); } catch { return "refused"; }
  return request.status;
}"""
# What the real worker posts in Firefox for a recursive __repr__.
_AS_IN_FIREFOX = """postMessage({ type: "ready" });
onmessage = ({ data }) => {
  const crashes = data.source.includes("__repr__");
  postMessage({ type: "event", event: { kind: "begin" } });
  postMessage({ type: "event", event: { kind: "end", text: crashes ? "crashed" : "finished" } });
  postMessage({ type: "done", reusable: !crashes });
};"""


@pytest.fixture
def lan_page(browser_type, browser_type_launch_args, live_server, settings):
    """The test's own server under a name that browsers do not trust, as on a school's network."""
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "academy.test"]
    args = [*browser_type_launch_args["args"], "--no-proxy-server", "--host-resolver-rules=MAP academy.test 127.0.0.1"]
    browser = browser_type.launch(**browser_type_launch_args | {"args": args})
    expect.set_options(timeout=30_000)
    yield browser.new_page(base_url=live_server.url.replace("localhost", "academy.test"))
    browser.close()


def test_run_stop_and_the_time_limit_over_plain_http(lan_page, pool, monkeypatch):
    page, solution = lan_page, files_of("divide").solution
    monkeypatch.setattr(pool, "run", lambda *args, **kwargs: pytest.fail("The server ran it."))
    bench = Bench(page).open(DIVIDE)
    assert page.evaluate("isSecureContext") is False
    expect(page.get_by_role("progressbar", name="Loading Python")).to_be_visible()
    bench.expect_runtime("ready")

    (worker,) = page.workers
    assert worker.evaluate(_READ_STATUS, "settings.json") == 200
    assert worker.evaluate(_READ_STATUS, "/en/drafts/divide/") == "refused"

    bench.press("Run", "failed")
    expect(page.locator(".cm-faulty")).to_contain_text("return a / b")

    bench.write(LOOP)
    bench.button("Run").click()
    bench.press("Stop", "unavailable")
    expect(bench.results).to_contain_text("Stopped")
    expect(bench.button("Run")).to_be_focused()

    bench.expect_runtime("ready")
    bench.press("Run", "failed")
    expect(bench.results).to_contain_text("ran out of time")

    bench.expect_runtime("ready")
    bench.save(solution)
    bench.press("Run", "passed")
    expect(bench.results).to_have_attribute("data-ran-on", "browser")


def test_without_the_runtime_run_uses_the_server_and_says_so(bench, page, pool):
    bench.open(DIVIDE).write(files_of("divide").solution)

    bench.press("Run", "passed")

    expect(bench.results).to_have_attribute("data-ran-on", "server")
    expect(page.get_by_text("so Run uses the server")).to_be_visible()


def test_a_browser_without_wasm_gc_is_told_before_it_downloads_anything(bench, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.add_init_script("WebAssembly.validate = () => false")

    bench.open(DIVIDE)

    expect(page.get_by_text("so Run uses the server")).to_be_visible()
    assert not [url for url in asked if "/runtime/" in url]


def test_recursion_that_overflows_the_browsers_stack_is_run_on_the_server(bench, page, pool):
    page.context.route(
        "**/worker.mjs", lambda route: route.fulfill(body=_AS_IN_FIREFOX, content_type="text/javascript")
    )
    bench.open(DIVIDE).expect_runtime("ready")
    bench.write("class Loop: __repr__ = lambda self: repr(self)\nprint(Loop())")

    bench.press("Run", "failed")

    expect(bench.results).to_have_attribute("data-ran-on", "server")
    expect(bench.results).to_contain_text("too deep on line 1")
    bench.expect_runtime("ready")


def test_a_run_that_waits_for_python_says_so_and_can_be_stopped(bench, page):
    page.route("**/runtime/", lambda route: None)  # Never answered.
    bench.open(DIVIDE).button("Run").click()

    expect(page.get_by_text("Your code will run once Python has loaded")).to_be_visible()
    bench.press("Stop", "unavailable")
    expect(page.get_by_text("Loading Python")).to_be_visible()


def test_a_saved_endless_loop_does_not_run_on_load_and_can_be_reset(bench, page):
    bench.open(DIVIDE).save(LOOP)
    asked = []
    page.on("request", lambda request: asked.append(request.url))

    page.reload()
    bench.expect_runtime("failed")
    bench.expect_code(LOOP)
    bench.button("Reset").click()

    bench.expect_code(files_of("divide").starter)
    assert not [url for url in asked if url.endswith(("/run/", "/check/"))]
