"""A browser's requests without the browser, for the tests and benchmarks that drive a real server."""

import html
import re
import secrets
from typing import Any

import requests

PASSWORD = "correct-horse-battery"
_TIMEOUT_SECONDS = 180
_FORM = re.compile(r'<form\b[^>]*\baction="([^"]+)"(.*?)</form>', re.DOTALL)
_OPTION = re.compile(r'<input(?=[^>]*type="radio")(?=[^>]*name="answer")[^>]*value="([^"]*)"')


def questions_in(page: str) -> dict[str, list[str]]:
    """The options of each question that takes one answer, by the path that its form posts to."""
    forms = {html.unescape(action).partition("#")[0]: _OPTION.findall(body) for action, body in _FORM.findall(page)}
    return {path: options for path, options in forms.items() if options}


class Visitor:
    """Cookies ignore ports, so a visitor stays the same person when `url` is changed to another node."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False
        # A browser quietly reopens a kept connection that the server has just closed, and `requests` does not.
        self.session.headers["Connection"] = "close"
        self._versions: dict[str, int] = {}

    def get(self, path: str) -> requests.Response:
        response = self.session.get(self.url + path, timeout=_TIMEOUT_SECONDS)
        response.raise_for_status()
        return response

    def post(self, path: str, data: dict[str, Any], headers: dict[str, str] | None = None) -> requests.Response:
        if "csrftoken" not in self.session.cookies:
            self.get("/en/accounts/login/")
        headers = {"X-CSRFToken": str(self.session.cookies["csrftoken"]), **(headers or {})}
        response = self.session.post(self.url + path, data, headers=headers, timeout=_TIMEOUT_SECONDS)
        response.raise_for_status()
        return response

    def sign_up(self, email: str) -> None:
        if not self.post("/en/accounts/signup/", {"email": email, "password1": PASSWORD}).history:
            raise RuntimeError(f"The sign-up form refused {email}.")

    def answer(self, path: str, option: str) -> None:
        self.post(path, {"answer": option}, {"HX-Request": "true"})

    def draft(self, lesson_id: str) -> str | None:
        source: str | None = self.get(f"/en/drafts/{lesson_id}/").json()["source"]
        return source

    def save_draft(self, lesson_id: str, source: str) -> None:
        data = {"source": source, "version": self._versions.get(lesson_id, 0)}
        self._versions[lesson_id] = self.post(f"/en/drafts/{lesson_id}/", data).json()["version"]

    def check(self, lesson_id: str, source: str, *, key: str = "") -> str:
        """The verdict: passed, failed or unavailable."""
        data = {"source": source, "version": self._versions.get(lesson_id, 0), "key": key or secrets.token_hex()}
        reply = self.post(f"/en/workbench/{lesson_id}/check/", data, {"Accept": "application/json"}).json()
        self._versions[lesson_id] = reply["draft"]["version"]
        return str(reply["status"])
