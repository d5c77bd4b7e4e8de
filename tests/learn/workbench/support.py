"""Working the editor, over HTTP and in Chromium."""

from playwright.sync_api import expect

from academy.content.library import current_library

JSON = {"Accept": "application/json"}
LOOP = "while True: pass\n"


def files_of(lesson_id):
    return current_library().lesson(lesson_id).exercise


def post(client, path, **fields):
    """As the page's script does."""
    return client.post(path, fields, headers=JSON)


class Bench:
    """A page with an editor on it."""

    def __init__(self, page):
        self.page = page
        self.editor = page.locator("form.editor .cm-content")
        self.results = page.locator("#results")

    def open(self, path):
        with self.page.expect_response("**/drafts/**"):
            self.page.goto(path)
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def write(self, source):
        self.editor.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.expect_code(source)

    def save(self, source):
        self.write(source)
        self.expect_saving("saved")

    def press(self, name, verdict):
        self.button(name).click()
        self.expect_verdict(verdict)

    def expect_verdict(self, verdict):
        expect(self.results).not_to_have_attribute("data-verdict", "pending", timeout=120_000)
        assert self.results.get_attribute("data-verdict") == verdict, self.results.inner_text()

    def expect_code(self, source):
        expect(self.page.locator("#source")).to_have_value(source)

    def expect_saving(self, state):
        expect(self.page.locator("[data-saving]")).to_have_attribute("data-saving", state)

    def expect_runtime(self, state):
        expect(self.page.locator(".workbench")).to_have_attribute("data-runtime", state, timeout=120_000)


def without_runtime(context):
    """Starting Python in the browser is slow, so only the tests that are about it do."""
    context.route("**/runtime/*/*", lambda route: route.fulfill(status=404))
    return context


def sign_in(context, client, user):
    client.logout()
    client.force_login(user)
    context.add_cookies(
        [{"name": "sessionid", "value": client.session.session_key, "domain": "localhost", "path": "/"}]
    )
