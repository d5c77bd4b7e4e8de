import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.mark.parametrize(("language", "theme", "width"), [("en", "light", 1280), ("es", "dark", 375)])
def test_pages_are_accessible_and_fit_the_screen(page, live_server, assert_accessible, language, theme, width):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width, "height": 800})
    for path in ("", "courses/basics/", "courses/basics/hello/", "search/?q=tool", "nothing/"):
        page.goto(f"{live_server.url}/{language}/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert_accessible(page)


def test_the_theme_and_the_language_are_remembered(page, live_server):
    page.goto(f"{live_server.url}/en/courses/basics/")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.get_by_role("link", name="Español").click()
    expect(page).to_have_url(f"{live_server.url}/es/courses/basics/")
    page.goto(live_server.url)
    expect(page).to_have_url(f"{live_server.url}/es/")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
