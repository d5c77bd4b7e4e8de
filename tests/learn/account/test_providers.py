"""Sign-in through OpenID Connect, against a small issuer that the test runs itself."""

import json
import runpy
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest
from allauth.socialaccount import providers
from django.core.exceptions import ImproperlyConfigured
from django.urls import include, path

from academy.accounts.models import User
from academy.progress.standing import completed_lesson_ids
from academy.site import urls
from academy.site.settings import accounts
from tests.accounts.support import browser_of, finish, signed_in_as


class Issuer(BaseHTTPRequestHandler):
    def do_GET(self):
        origin = f"http://127.0.0.1:{self.server.server_port}"
        endpoints = {f"{name}_endpoint": f"{origin}/{name}" for name in ("authorization", "token", "userinfo")}
        replies = {"/token": {"access_token": "t"}, "/userinfo": self.server.person}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(replies.get(self.path, endpoints)).encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()


def settings_with(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(f"ACADEMY_{name}", value)
    return runpy.run_path(accounts.__file__)


@pytest.fixture
def issuer(db, settings, monkeypatch):
    from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider

    server = HTTPServer(("127.0.0.1", 0), Issuer)
    server.person = {"sub": "1", "email": "Ana@example.com", "email_verified": True, "name": "Ana Núñez"}
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    configured = settings_with(monkeypatch, OIDC_CLIENT_ID="id", OIDC_SECRET="s", OIDC_URL=url, OIDC_NAME="Campus")
    settings.SOCIALACCOUNT_PROVIDERS = configured["SOCIALACCOUNT_PROVIDERS"]
    # These two follow from INSTALLED_APPS, which is read only at start-up.
    monkeypatch.setitem(providers.registry.provider_map, "openid_connect", OpenIDConnectProvider)
    routes = path("accounts/", include("allauth.socialaccount.providers.openid_connect.urls"))
    settings.ROOT_URLCONF = (*urls.urlpatterns, routes)
    yield server
    server.shutdown()
    server.server_close()


def go_through_issuer(client):
    query = parse_qs(urlsplit(client.post("/accounts/oidc/sso/login/?next=/es/l/divide/").url).query)
    assert query["redirect_uri"] == ["http://testserver/accounts/oidc/sso/login/callback/"]
    return client.get(query["redirect_uri"][0], {"code": "c", "state": query["state"][0]})


def test_a_guest_signs_up_through_a_provider_and_keeps_their_work(issuer, guest):
    finish(guest, "hello")
    client = browser_of(guest)
    assert "Continue with Campus" in client.get("/en/accounts/login/").text
    assert go_through_issuer(client).url == "/es/l/divide/"
    user = signed_in_as(client)
    assert (user, user.email, user.name, user.is_guest) == (User.objects.get(), "ana@example.com", "Ana Núñez", False)
    assert completed_lesson_ids(user) == {"hello"}
    assert "Disconnect" in client.get("/en/accounts/providers/").text


def test_signing_in_again_as_a_guest_offers_the_merge(issuer, client, guest):
    go_through_issuer(client)
    assert "/accounts/merge/" in go_through_issuer(browser_of(guest)).url


def test_a_provider_cannot_open_an_account_by_naming_its_address(issuer, client, admin):
    issuer.person["email"] = admin.email
    assert "sign in to it and connect Campus" in client.get(go_through_issuer(client).url).text
    assert signed_in_as(client) is None


def test_github_is_offered_only_when_configured(monkeypatch):
    assert settings_with(monkeypatch)["SOCIALACCOUNT_PROVIDERS"] == {}
    configured = settings_with(monkeypatch, GITHUB_CLIENT_ID="id", GITHUB_SECRET="s")
    assert "allauth.socialaccount.providers.github" in configured["ACCOUNT_APPS"]
    assert configured["ACCOUNT_FORM_TARGETS"] == ["https://github.com"]


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"GITHUB_CLIENT_ID": "id"}, "ACADEMY_GITHUB_SECRET is missing"),
        ({"OIDC_CLIENT_ID": "id", "OIDC_SECRET": "s", "OIDC_URL": "sso.example"}, "starting with https://"),
        ({"SMTP_HOST": "mail.example"}, "needs ACADEMY_MAIL_FROM"),
        ({"SMTP_SECURITY": "ssl"}, "starttls, tls or none"),
    ],
)
def test_a_half_made_configuration_names_what_is_wrong(monkeypatch, variables, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        settings_with(monkeypatch, **variables)
