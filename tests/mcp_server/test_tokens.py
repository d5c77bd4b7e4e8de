import html
import json
import re

import pytest

from academy.accounts.models import AccessToken
from academy.accounts.tokens import MAX_TOKENS
from tests.mcp_server.support import Caller, token_for

pytestmark = pytest.mark.django_db
FORM = {"name": "Laptop", "submission": "one"}


def secret_in(reply):
    return re.search(r"academy_[0-9a-f]{40}", reply.text)[0]


def status_of(secret):
    return Caller(Authorization=f"Bearer {secret}").post("tools/list").status_code


def test_a_token_is_shown_once_and_stored_hashed(client, learner):
    client.force_login(learner)
    secret = secret_in(client.post("/en/connect/tokens/", FORM))
    assert status_of(secret) == 200
    assert secret not in client.get("/en/connect/").text
    assert secret not in client.get("/en/accounts/export/").getvalue().decode()
    assert secret.removeprefix("academy_") not in str(list(AccessToken.objects.values()))


def test_a_second_press_shows_the_same_token_until_it_is_revoked(client, learner):
    client.force_login(learner)
    [secret] = {secret_in(client.post("/en/connect/tokens/", FORM)) for _ in range(2)}
    client.post(f"/en/connect/tokens/{AccessToken.objects.get().pk}/revoke/")
    assert "has been revoked" in client.post("/en/connect/tokens/", FORM).text
    assert status_of(secret) == 401


def test_nobody_revokes_another_s_token(client, learner, admin):
    secret = token_for(learner)
    client.force_login(admin)
    client.post(f"/en/connect/tokens/{AccessToken.objects.get().pk}/revoke/")
    assert status_of(secret) == 200


def test_tokens_are_limited(client, learner):
    for _ in range(MAX_TOKENS):
        token_for(learner)
    client.force_login(learner)
    assert "Revoke one first" in client.post("/en/connect/tokens/", FORM).text
    assert AccessToken.objects.count() == MAX_TOKENS


def test_the_lines_to_paste_hold_the_address_and_the_token(client):
    reply = client.post("/en/connect/tokens/", FORM)
    lines = {name: html.unescape(text) for name, text in re.findall(r'(?s)<pre id="copy-(.*?)".*?>(.*?)<', reply.text)}
    server = {"url": "http://testserver/mcp", "headers": {"Authorization": f"Bearer {secret_in(reply)}"}}
    assert json.loads(lines["vs-code"]) == {"servers": {"mcp-academy": {"type": "http", **server}}}
    assert json.loads(lines["cursor"]) == {"mcpServers": {"mcp-academy": server}}
    assert lines["claude-code"].endswith(f'{server["url"]} --header "Authorization: Bearer {secret_in(reply)}"')
