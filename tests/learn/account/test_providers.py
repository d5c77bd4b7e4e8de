"""Sign-in through OpenID Connect, against a small issuer that the test runs itself."""

import json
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
from tests.accounts.support import browser_of, finish, settings_with, sign_in, signed_in_as

DISCOVERY = "/.well-known/openid-configuration"
LOGIN = "/accounts/oidc/sso/login/"


class Issuer(BaseHTTPRequestHandler):
    def do_GET(self):
        origin = f"http://127.0.0.1:{self.server.server_port}"
        endpoints = {f"{name}_endpoint": f"{origin}/{name}" for name in ("authorization", "token", "userinfo")}
        replies = {DISCOVERY: endpoints, "/token": {"access_token": "t"}, "/userinfo": self.server.person}
        # http.server would hide a doubled slash, which real issuers do not forgive.
        asked = self.requestline.split()[1]
        status, body = self.server.faults.get(asked) or (
            200 if asked in replies else 404,
            json.dumps(replies.get(asked)),
        )
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()


@pytest.fixture
def issuer(db, settings, monkeypatch):
    from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider

    server = HTTPServer(("127.0.0.1", 0), Issuer)
    server.faults = {}
    server.person = {"sub": "1", "email": "Ana@example.com", "email_verified": True, "name": "Ana Núñez"}
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/"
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


def go_through_issuer(client, **fields):
    query = parse_qs(urlsplit(client.post(f"{LOGIN}?next=/es/l/divide/", fields).url).query)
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


@pytest.mark.parametrize("remember", [True, False])
def test_the_choice_to_stay_signed_in_counts_for_a_provider(issuer, guest, remember):
    response = go_through_issuer(browser_of(guest), remember=remember)
    assert bool(response.cookies["sessionid"]["max-age"]) == remember


@pytest.mark.parametrize("fault", [(502, "Bad gateway"), (200, "<html>"), (200, "{}"), (200, "[]")])
@pytest.mark.parametrize("endpoint", [DISCOVERY, "/token", "/userinfo"])
def test_a_failing_issuer_is_explained_costs_the_guest_nothing_and_heals(issuer, guest, endpoint, fault):
    client, issuer.faults[endpoint] = browser_of(guest), fault
    page = client.post(LOGIN) if endpoint == DISCOVERY else go_through_issuer(client)
    assert page.status_code in (401, 503)
    assert "Nothing has been lost" in page.text
    assert signed_in_as(client).is_guest
    issuer.faults.clear()
    go_through_issuer(client)
    assert (signed_in_as(client), signed_in_as(client).is_guest) == (guest, False)


def test_an_issuer_that_is_down_leaves_the_password_working(issuer, client, learner):
    state = parse_qs(urlsplit(client.post(LOGIN).url).query)["state"][0]
    issuer.shutdown()
    issuer.server_close()
    for page in (client.get(f"{LOGIN}callback/", {"code": "c", "state": state}), client.post(LOGIN)):
        assert (page.status_code, "provider is not answering" in page.text) == (503, True)
    sign_in(client, learner.email)
    assert signed_in_as(client) == learner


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
