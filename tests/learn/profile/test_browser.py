import pytest
from django.conf import settings
from django.utils import timezone
from playwright.sync_api import expect

from academy.content.library import current_library
from academy.progress.problems import open_reports
from tests.progress.support import fail

pytestmark = pytest.mark.browser


def test_out_of_lives_a_learner_wins_one_back_and_reports_a_problem(
    page, live_server, client, guest, assert_accessible
):
    client.force_login(guest)
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
    fail(guest, current_library().lesson("withdraw"), 5, timezone.now())

    page.goto(f"{live_server.url}/en/l/withdraw/")
    page.get_by_role("button", name="Check", exact=True).click()
    panel = page.locator("#out-of-lives")
    expect(panel).to_contain_text("The next one is back in")
    for lesson_id, right in [("hello", False), ("divide", True)]:
        options = current_library().lesson(lesson_id).page("en").questions[0].options
        panel.locator(f"[value='{next(each.id for each in options if each.correct is right)}']").check()
        panel.get_by_role("button", name="Submit answer").click()
        if not right:
            panel.get_by_role("link", name="Try another question").click()
    expect(panel).to_contain_text("You have a life back")
    expect(page.locator("#standing")).to_contain_text("Lives: 1")

    page.get_by_text("Report a problem").click()
    page.get_by_label("What is wrong or unclear?").fill("Too hard")
    page.get_by_role("button", name="Send report").click()
    expect(page.get_by_text("authors will see your report")).to_be_focused()
    assert open_reports("withdraw").get().attempt is not None

    for path in ("me", "review"):
        page.goto(f"{live_server.url}/en/{path}/")
        assert_accessible(page)
