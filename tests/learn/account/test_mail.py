"""Mail through a real SMTP server on this machine, which can be down, refuse or hang."""

import re
import socket
from datetime import timedelta
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from academy.accounts.models import User
from tests.accounts.support import browser_of, settings_with, sign_up, signed_in_as

RESET, EMAIL = "/en/accounts/password/reset/", "/en/accounts/email/"
SMTP_PASSWORD = "contraseña"

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS", "ignore:Session.login_data")


class MailServer:
    def __init__(self):
        self.mails, self.reply, self.password, self.controller = [], "250 OK", SMTP_PASSWORD, None
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.port = unused.getsockname()[1]

    def start(self):
        options = {"authenticator": self.authenticate, "auth_required": True, "auth_require_tls": False}
        self.controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost", **options)
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    def authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given.password.decode() == self.password, handled=False)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.reply.startswith("250"):
            self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.reply

    def last_link(self):
        return re.search(r"https?://[^/]+(/\S+)", self.mails[-1].get_content())[1]


@pytest.fixture
def smtp(db, settings, monkeypatch):
    server = MailServer()
    variables = {
        "HOST": "127.0.0.1",
        "PORT": str(server.port),
        "SECURITY": "none",
        "USER": "site",
        "PASSWORD": SMTP_PASSWORD,
    }
    configured = settings_with(
        monkeypatch,
        MAIL_FROM="Colegio Peña, Madrid <site@example.org>",
        **{f"SMTP_{name}": value for name, value in variables.items()},
    )
    for name, value in configured.items():
        if "EMAIL" in name:
            setattr(settings, name, value)
    server.start()
    yield server
    server.stop()


@pytest.fixture(params=["down", "wrong password", "refusing"])
def mend(request, smtp):
    """Breaks the server, and gives the function that mends it."""
    if request.param == "down":
        smtp.stop()
        return smtp.start
    name, broken = ("password", "another") if request.param == "wrong password" else ("reply", "451 Try later")
    working = getattr(smtp, name)
    setattr(smtp, name, broken)
    return lambda: setattr(smtp, name, working)


def test_mail_names_the_site_and_its_public_address(smtp, client, settings):
    settings.PUBLIC_URL = "http://academy.example"
    sign_up(client, "ana@example.com")
    client.post(RESET, {"email": "ana@example.com"})
    assert len(smtp.mails) == 2
    for mail in smtp.mails:
        [sender] = mail["From"].addresses
        assert (sender.display_name, sender.addr_spec) == ("Colegio Peña, Madrid", "site@example.org")
        assert mail.get_content().startswith("Hello from MCP Academy!")
        assert "http://academy.example/en/accounts/" in mail.get_content()
        assert "testserver" not in mail.get_content()


def test_an_ascii_password_signs_in_too(smtp, client, learner, settings):
    smtp.password = settings.EMAIL_HOST_PASSWORD = "plain"
    client.post(RESET, {"email": learner.email})
    assert len(smtp.mails) == 1


def test_sign_up_goes_on_without_its_mail_which_can_be_sent_later(smtp, mend, client):
    sign_up(client, "ana@example.com")
    page = client.get("/en/").text
    assert "Your account is ready, but" in page
    assert "Confirmation email sent" not in page
    assert signed_in_as(client).email == "ana@example.com"
    mend()
    client.post(EMAIL, {"email": "ana@example.com", "action_send": ""})
    assert "Confirm that ana@example.com" in client.get(smtp.last_link()).text


def test_a_reset_mail_that_fails_is_not_said_to_be_on_its_way(smtp, mend, client, learner):
    page = client.post(RESET, {"email": learner.email}, follow=True)
    assert (page.status_code, "could not be sent" in page.text, "on its way" in page.text) == (503, True, False)
    mend()
    assert "on its way" in client.post(RESET, {"email": learner.email}, follow=True).text
    assert "Choose a password" in client.get(smtp.last_link(), follow=True).text


def test_a_change_of_address_that_fails_says_so_and_can_be_sent_again(smtp, mend, learner):
    client, change = browser_of(learner), {"email": "new@example.com", "action_add": ""}
    page = client.post(EMAIL, change, follow=True).text
    assert ("could not be sent" in page, "email sent" in page) == (True, False)
    mend()
    assert "email sent" in client.post(EMAIL, change, follow=True).text
    assert len(smtp.mails) == 1


def test_an_outage_does_not_tell_who_has_an_account(smtp, client, learner):
    smtp.stop()
    assert [client.post(RESET, {"email": email}).status_code for email in (learner.email, "no@example.com")] == [
        503
    ] * 2


def test_a_server_that_hangs_holds_up_one_request_and_is_tried_again_later(
    smtp, client, learner, settings, time_machine
):
    smtp.stop()
    settings.EMAIL_TIMEOUT = 0.1
    with socket.create_server(("127.0.0.1", smtp.port)) as silent:
        assert [client.post(RESET, {"email": learner.email}).status_code for _ in range(3)] == [503] * 3
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    smtp.start()
    settings.EMAIL_TIMEOUT = 10
    time_machine.move_to(timezone.now() + timedelta(seconds=21))
    client.post(RESET, {"email": learner.email})
    assert len(smtp.mails) == 1


def test_a_second_press_sends_no_second_mail_and_confirms_once(smtp, learner):
    client = browser_of(learner)
    for path, fields in [(RESET, {"email": learner.email}), (EMAIL, {"email": "new@example.com", "action_add": ""})]:
        assert [client.post(path, fields).status_code for _press in range(2)] == [302, 302]
    assert len(smtp.mails) == 2
    client.post(smtp.last_link(), follow=True)
    assert "new@example.com is confirmed" in client.post(smtp.last_link(), follow=True).text
    assert User.objects.get().email == "new@example.com"
