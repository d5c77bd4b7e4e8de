import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


@pytest.fixture
def admin_page(live_server, page, as_admin, settings):
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies([{"name": name, "value": as_admin.cookies[name].value, "url": live_server.url}])
    return page


def test_an_admin_goes_from_the_overview_to_the_code_and_the_lesson(school, admin_page, live_server, assert_accessible):
    page = admin_page
    page.set_viewport_size({"width": 375, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{live_server.url}/en/reports/")
    for link, heading in [
        ("4 failed checks", "Change from the check before"),
        ("Ben", "Timeline"),
        ("Dividing by zero", "Scenarios that fail most"),
        ("Gradebook", "All courses"),
    ]:
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.get_by_role("main").get_by_role("link", name=link, exact=True).first.click()
        expect(page.get_by_role("heading", name=heading)).to_be_visible()

    page.get_by_label("Cohort", exact=True).select_option("B")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Nobody is stuck.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert [line.partition(",")[0] for line in lines] == ["Learner", "Cai", "Dee"]


def test_one_press_runs_the_whole_preview_of_a_regrade(eased, admin_page, live_server, assert_accessible):
    page = admin_page
    page.goto(f"{live_server.url}/en/reports/lessons/divide/regrade/")
    page.get_by_role("button", name="Preview the regrade").click()
    expect(page.get_by_role("link", name="Ben")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Grant what they missed").dblclick()
    expect(page.get_by_text("Granted. Passes: 1. XP: 20.")).to_be_visible()
    expect(page.get_by_text("Nobody is owed anything.")).to_be_visible()
