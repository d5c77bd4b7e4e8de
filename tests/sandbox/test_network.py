"""Hosts that a plan supplies, the issuer and the scripted model, reached by ordinary httpx2 code."""

import textwrap

from academy.sandbox.jobs import Job, Plan
from tests.sandbox.helpers import parsed, texts

SERVICES = """
import time
import anyio, httpx2
from academy_issuer import Issuer
from academy_model import ScriptedModel
from mcp.server import MCPServer
from mcp.server.auth.settings import AuthSettings
from starlette.applications import Starlette
from starlette.responses import JSONResponse, StreamingResponse
from starlette.routing import Route

def function(request):
    if request.url.path == "/down":
        raise httpx2.ConnectError("refused")
    time.sleep(float(request.url.params.get("sleep", 0)))
    return httpx2.Response(201, json={"url": str(request.url), "got": request.content.decode()})

async def ticks():
    for tick in "ab":
        await anyio.sleep(1)
        yield tick

async def echo(request):
    return JSONResponse(dict(await request.form()))

app = Starlette(routes=[Route("/", lambda _: StreamingResponse(ticks())), Route("/echo", echo, methods=["POST"])])
issuer = Issuer("https://login.test", clients={"robot": "s3cret", "app": None})
URL = "https://mcp.test/mcp"
auth = AuthSettings(issuer_url=issuer.url, resource_server_url=URL, validate_token_resource=True)
vault = MCPServer("vault", token_verifier=issuer, auth=auth)
model = ScriptedModel([{"call": ["weather"], "arguments": {"city": "Lima"}}, {"say": "Warm."}])
"""
HOSTS = {
    "f.test": "services.function",
    "a.test": "services.app",
    "login.test": "services.issuer",
    "mcp.test": "services.vault",
}


def run(pool, source, **plan):
    support = {"services.py": SERVICES, "academy_hosts.toml": '"llm.test" = "services.model"'}
    source = f"import anyio, httpx2, time\n{textwrap.dedent(source)}"
    (transcript,) = pool.run(Job(source, (Plan("a", hosts=HOSTS, **plan),), "script", support))
    return transcript


def printed(pool, source):
    transcript = run(pool, source)
    assert texts(transcript, "error") == []
    return "".join(texts(transcript, "output")).splitlines()


def test_blocking_and_async_clients_reach_functions_and_apps(pool):
    source = """
        print(httpx2.post("https://f.test/a%20b?x=1", content="ñ").json())

        async def main():
            print(httpx2.post("http://a.test/echo", data={"blocks": "the loop"}).json())
            print(await anyio.to_thread.run_sync(lambda: httpx2.get("http://a.test/").text))
            began = time.monotonic()
            async with httpx2.AsyncClient() as web, web.stream("GET", "https://a.test/") as reply:
                print([(text, round(time.monotonic() - began)) async for text in reply.aiter_text()])

        anyio.run(main)
    """
    assert printed(pool, source) == [
        "{'url': 'https://f.test/a%20b?x=1', 'got': 'ñ'}",
        "{'blocks': 'the loop'}",
        "ab",
        "[('a', 1), ('b', 2)]",
    ]


def test_a_host_can_be_slow_or_down(pool):
    source = """
        async def get(url, **options):
            return await httpx2.AsyncClient().get(url, **options)

        for fetch in (httpx2.get, lambda url, **options: anyio.run(lambda: get(url, **options))):
            for url in ("https://f.test/?sleep=9", "https://f.test/?sleep=1", "https://f.test/down"):
                began = time.monotonic()
                try:
                    outcome = fetch(url, timeout=2).status_code
                except httpx2.HTTPError as error:
                    outcome = type(error).__name__
                print(outcome, round(time.monotonic() - began))
    """
    assert printed(pool, source) == ["ReadTimeout 2", "201 1", "ConnectError 0"] * 2


def test_any_other_host_is_refused_and_a_host_ends_with_its_plan(pool):
    plans = Plan("supplied", hosts=HOSTS), Plan("not supplied")
    job = Job("import httpx2\nhttpx2.get('https://f.test/')", plans, "script", {"services.py": SERVICES})
    assert [texts(transcript, "limit") for transcript in pool.run(job)] == [[], ["network"]]


def test_the_issuer_keeps_oauths_rules(pool):
    source = """
        import base64, hashlib
        web = httpx2.Client(base_url="https://login.test")
        challenge = base64.urlsafe_b64encode(hashlib.sha256(b"v").digest()).decode().rstrip("=")
        asked = {"client_id": "app", "redirect_uri": "https://h.test/", "response_type": "code", "state": "s"}

        def authorize(**more):
            return httpx2.URL(web.get("/authorize", params=asked | more).headers["location"]).params

        def token(auth=None, **form):
            reply = web.post("/token", data=form, auth=auth).json()
            print(reply.get("error", "issued"))
            return reply

        print(authorize()["error"])
        pkce = {"code_challenge": challenge, "code_challenge_method": "S256"}
        token(grant_type="authorization_code", client_id="app", code=authorize(**pkce)["code"], code_verifier="x")
        code = authorize(**pkce)["code"]
        issued = token(grant_type="authorization_code", client_id="app", code=code, code_verifier="v")
        token(grant_type="authorization_code", client_id="app", code=code, code_verifier="v")
        for _ in range(2):
            token(grant_type="refresh_token", client_id="app", refresh_token=issued["refresh_token"])
        token(("robot", "wrong"), grant_type="client_credentials")
        token(grant_type="client_credentials", client_id="app")
        form = {"token": token(("robot", "s3cret"), grant_type="client_credentials")["access_token"]}
        for path in ("/introspect", "/revoke", "/introspect"):
            print(web.post(path, data=form, auth=("robot", "s3cret")).text[:15])
    """
    assert printed(pool, source) == [
        *("invalid_request", "invalid_grant", "issued", "invalid_grant", "issued", "invalid_grant"),
        *("invalid_client", "unauthorized_client", "issued", '{"active":true,', "", '{"active":false'),
    ]


def test_the_model_answers_as_a_chat_completions_api(pool):
    source = """
        tools = [{"function": {"name": "a_now", "description": about}} for about in ("Time", "Weather")]
        tools[1]["function"]["name"] = "b_now"
        for _ in range(2):
            reply = httpx2.post("https://llm.test/v1/chat/completions", json={"messages": [], "tools": tools})
            message = reply.json()["choices"][0]["message"]
            print(message["content"] or message["tool_calls"][0]["function"])
    """
    assert printed(pool, source) == ["""{'name': 'b_now', 'arguments': '{"city": "Lima"}'}""", "Warm."]


def test_a_launch_that_names_no_support_module_is_refused(pool):
    source = """
        from mcp import Client, StdioServerParameters
        async def main():
            async with Client(StdioServerParameters(command="npx", args=["other"])): pass
        anyio.run(main)
    """
    assert texts(run(pool, source), "limit") == ["process"]


def test_the_sdks_oauth_clients_meet_the_issuer_and_notice_a_false_one(pool):
    source = """
        from mcp import Client
        from mcp.client.oauth import ClientCredentialsAuth, InMemoryOAuthStore, OAuthApp, OAuthError
        from services import URL, issuer

        async def main():
            robot = ClientCredentialsAuth(URL, issuer=issuer.url, client_id="robot", client_secret="s3cret", scopes=[])
            async with Client(URL, auth=robot) as client:
                print((await client.list_tools()).tools, issuer.grants[0]["grant_type"])
            app = OAuthApp("host", store=InMemoryOAuthStore(), redirect_uri="https://h.test/{issuer_hash}")
            for issuer.claims_to_be, issuer.approves in [(None, True), ("https://other.test", True), (None, False)]:
                auth = app.auth(URL, user_id="em")
                try:
                    started = await auth.start_authorization(session_id="tab")
                    await auth.finish_authorization(await issuer.visit(started.url), session_id="tab")
                    print("signed in")
                except OAuthError:
                    print("refused")

        anyio.run(main)
    """
    assert printed(pool, source) == ["[] client_credentials", "signed in", "refused", "refused"]


def test_a_test_file_reaches_hosts_too(pool):
    source = "import httpx2\ndef test_it():\n    assert httpx2.get('https://f.test/').status_code == 201"
    (transcript,) = pool.run(Job(source, (Plan("a", hosts=HOSTS),), "tests", {"services.py": SERVICES}))
    assert [test["outcome"] for test in parsed(transcript, "test")] == ["passed"]
