import pytest
from django.contrib.staticfiles import finders
from PIL import Image
from playwright.sync_api import expect

from tests.learn.workbench.support import files_of, without_runtime

DIVIDE = "/en/courses/basics/divide/"
HELLO = "/en/courses/basics/hello/"
KEPT = """async () => {
  const kept = {};
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    for (const request of await cache.keys()) {
      kept[new URL(request.url).pathname] = await (await cache.match(request, { ignoreVary: true })).text();
    }
  }
  return kept;
}"""


def test_the_manifest_makes_the_site_installable(client):
    manifest = client.get("/es/manifest.webmanifest").json()
    assert (manifest["start_url"], manifest["display"]) == ("/es/", "standalone")
    assert {icon["sizes"] for icon in manifest["icons"]} == {"192x192", "512x512"}
    for icon in manifest["icons"]:
        with Image.open(finders.find(icon["src"].removeprefix("/static/"))) as image:
            assert f"{image.width}x{image.height}" == icon["sizes"]


@pytest.mark.browser
@pytest.mark.browser_context_args(service_workers="allow")
@pytest.mark.django_db(transaction=True)
def test_an_opened_lesson_is_read_offline_with_nothing_of_its_reader(page, live_server, client, learner):
    client.force_login(learner)
    page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": live_server.url}])
    page.goto(f"{live_server.url}/en/me/")
    page.goto(live_server.url + HELLO)
    assert learner.email in page.content()
    for _ in range(150):
        if HELLO in (kept := page.evaluate(KEPT)):
            break
        page.wait_for_timeout(200)
    assert {path for path in kept if not path.startswith("/static/")} == {HELLO, "/en/offline/", "/es/offline/"}
    assert not any(learner.email in text or learner.storage_key in text for text in kept.values())

    page.context.set_offline(True)
    page.goto(f"{live_server.url}/en/courses/basics/divide/")
    expect(page.get_by_role("heading", name="You are offline")).to_be_visible()
    page.get_by_role("link", name="Hello, server").click()
    expect(page.get_by_text("The decorator publishes")).to_be_visible()
    expect(page.locator(".lesson")).to_have_css("display", "grid")
    assert learner.email not in page.content()


@pytest.mark.browser
@pytest.mark.browser_context_args(service_workers="allow")
@pytest.mark.django_db(transaction=True)
def test_a_kept_lesson_opens_by_its_permanent_link_says_it_is_a_copy_and_takes_no_typing(page, live_server):
    without_runtime(page.context)
    page.goto(live_server.url + DIVIDE)
    notice = page.get_by_text("this is a copy for reading")
    expect(notice).to_be_hidden()
    for _ in range(150):
        if DIVIDE in page.evaluate(KEPT):
            break
        page.wait_for_timeout(200)

    page.context.set_offline(True)
    page.goto(f"{live_server.url}/en/l/divide/")

    expect(notice).to_be_visible()
    page.locator("form.editor .cm-content").press_sequentially("typed")
    expect(page.locator("#source")).to_have_value(files_of("divide").starter)
    assert not [key for key in page.evaluate("Object.keys(localStorage)") if key.startswith("draft:")]
