"""The http role, and what the other roles do with a server that is meant for HTTP."""

import inspect
import json

import pytest
import uvicorn

from academy.grading.wire import pair_up
from academy.sandbox.jobs import Fetch, HttpOptions, Job, Pause, Plan, Probe
from tests.sandbox.helpers import BODY_LINE, HEADER, call, events, parsed, run_one, texts, tool

OK = tool("return 'ok'")
APP = f"{OK}import uvicorn\napp = mcp.streamable_http_app()\n"
LOW_LEVEL = """
from mcp import types
from mcp.server import Server
async def act(ctx, params):
    return types.CallToolResult(content=[types.TextContent(type="text", text="ok")])
server = Server("low", on_call_tool=act)
"""
WITH_AUTH = OK.replace(
    HEADER,
    """
from mcp.server import MCPServer
from mcp.server.auth.settings import AuthSettings
class Verifier:
    async def verify_token(self, token): return None
auth = AuthSettings(issuer_url="https://login.test", resource_server_url="https://a.test", validate_token_resource=True)
mcp = MCPServer("vault", token_verifier=Verifier(), auth=auth)
""",
)
GUARD = """
from starlette.responses import Response
class Guard:
    def __init__(self, app): self.app = app
    async def __call__(self, scope, receive, send):
        await (Response(status_code=401) if scope["type"] == "http" else self.app)(scope, receive, send)
"""
SERVING = {
    "never started": OK,
    "started by the SDK": f"{OK}mcp.run(transport='streamable-http', port=9000, json_response=True)",
    "an app": APP,
    "an app beside a start on stdio": f"{APP}mcp.run()",
    "started by uvicorn": f"{APP}uvicorn.run(app, host='0.0.0.0', log_level='info')",
    "by its import string": f"{APP}uvicorn.run('server:app', reload=True)",
    "by a factory": f"{APP}uvicorn.run(mcp.streamable_http_app, factory=True)",
    "by a factory that is not declared": f"{APP}uvicorn.run(lambda: app)",
    "by a Server": f"{APP}import asyncio\nasyncio.run(uvicorn.Server(uvicorn.Config(app)).serve())",
    "low-level": LOW_LEVEL,
}
# The source, its ending, and the start of its fatal error or its limit.
NOT_SERVING = {
    "stdio": (f"{OK}mcp.run()", "no_server", "stdio"),
    "nothing": ("pass", "no_server", None),
    "a misspelt option": (f"{OK}mcp.run(transport='streamable-http', prot=1)", "finished", "TypeError"),
    "a misspelt option of uvicorn": (f"{APP}uvicorn.run(app, prot=1)", "finished", "TypeError"),
    "a lifespan that fails": (
        "from starlette.applications import Starlette\napp = Starlette(lifespan=lambda app: 1 / 0)",
        "finished",
        "ZeroDivisionError",
    ),
}
GUARDED = {
    "never started": WITH_AUTH,
    "started for HTTP": f"{WITH_AUTH}mcp.run(transport='streamable-http', streamable_http_path='/other')",
    "an app": f"{WITH_AUTH}app = mcp.streamable_http_app()",
    "middleware": f"{APP}{GUARD}app.add_middleware(Guard)",
    "wrapped under another name": f"{OK}{GUARD}protected = Guard(mcp.streamable_http_app())",
    "started by uvicorn": f"{APP}{GUARD}uvicorn.run(Guard(app))",
    "middleware with other names": f"{APP}{GUARD.replace('scope', 'request')}app = Guard(app)",
    "middleware on the route": f"{APP}{GUARD}app.routes[0].app = Guard(app.routes[0].app)",
    "a factory": f"{OK}{GUARD}def inner(): return mcp.streamable_http_app()\ndef create_app(): return Guard(inner())",
    "a session manager of its own": f"""{LOW_LEVEL}{GUARD}
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
manager = StreamableHTTPSessionManager(app=server)
app = Guard(manager.handle_request)
""",
}


def play(pool, role, sources, *steps):
    """Each source in a plan of one job. Gives the transcripts by name."""
    plans = [Plan(name, steps or (call(),), files={"variant.txt": source}) for name, source in sources.items()]
    job = Job("exec(compile(open('variant.txt').read(), __file__, 'exec'))", tuple(plans), role)
    return {transcript.plan_id: transcript for transcript in pool.run(job)}


def calls(transcript):
    return [pair.http for pair in pair_up(transcript.events) if pair.sent]


def get(path, **options):
    return Fetch("GET", HttpOptions(path, **options))


def test_every_way_of_starting_a_server_serves_it(pool):
    for name, transcript in play(pool, "http", SERVING).items():
        (exchange,) = calls(transcript)
        assert (exchange.status, transcript.ending) == (200, "finished"), name
        assert json.loads(exchange.body)["result"]["content"][0]["text"] == "ok", name
        assert exchange.url == f"http://localhost:{9000 if 'SDK' in name else 8000}/mcp"


def test_a_server_that_would_not_be_listening_says_why(pool):
    for name, transcript in play(pool, "http", {name: each[0] for name, each in NOT_SERVING.items()}).items():
        causes = [event.text.partition(":")[0] for event in transcript.events if event.fatal or event.kind == "limit"]
        assert (transcript.ending, next(iter(causes), None), calls(transcript)) == (*NOT_SERVING[name][1:], []), name


def test_a_server_on_another_port_than_the_plans_is_not_reached(pool):
    job = Job(SERVING["started by the SDK"], (Plan("a", (call(),), url="http://localhost:8000/mcp"),), "http")
    (transcript,) = pool.run(job)
    assert (transcript.ending, texts(transcript, "limit")) == ("no_server", ["port"])


def test_the_stand_in_takes_the_options_that_uvicorn_takes(pool):
    names = sorted(inspect.signature(uvicorn.Config).parameters.keys() - {"app"})
    source = f"import uvicorn\nuvicorn.Config(None, **dict.fromkeys({names}))\nprint('taken')"
    assert texts(run_one(pool, source, role="script"), "output") == ["taken\n"]


def test_one_lifespan_surrounds_a_plan_and_its_state_reaches_requests(pool):
    source = """
        from contextlib import asynccontextmanager
        from starlette.applications import Starlette
        from starlette.responses import PlainTextResponse
        from starlette.routing import Route

        @asynccontextmanager
        async def lifespan(app):
            print("up")
            yield {"word": "jam"}
            print("down")

        app = Starlette(routes=[Route("/", lambda request: PlainTextResponse(request.state.word))], lifespan=lifespan)
    """
    transcript = run_one(pool, source, get("/"), get("/"), role="http")
    assert [exchange.body for exchange in calls(transcript)] == ["jam", "jam"]
    assert "".join(texts(transcript, "output")) == "up\ndown\n"


def test_an_exception_in_a_route_is_a_500_with_its_line(pool):
    source = f"{HEADER}@mcp.custom_route('/', ['GET'])\nasync def home(request):\n    return 1 / 0"
    transcript = run_one(pool, source, get("/"), call(), role="http")
    assert [exchange.status for exchange in calls(transcript)] == [500, 200]
    assert [(event.line, event.fatal) for event in events(transcript, "error")] == [(BODY_LINE, False)]


def test_a_reply_that_uvicorn_would_not_send_is_an_error(pool):
    replies = {
        "longer than Content-Length": "'abc', headers={'Content-Length': '2'}",
        "shorter than Content-Length": "'abc', headers={'Content-Length': '4'}",
        "content longer": "'abc', status_code=204",
        "Invalid HTTP header": "'abc', headers={'X-Name': 'a\\nb'}",
    }
    app = (
        "from starlette.responses import Response\nfrom starlette.routing import Router\napp = Router(default=Response"
    )
    sources = {words: f"{app}({arguments}))" for words, arguments in replies.items()}
    for words, transcript in play(pool, "http", sources, get("/")).items():
        assert words in "".join(texts(transcript, "error"))
        assert "abc" not in calls(transcript)[0].body


def test_an_endless_stream_is_timed_and_hung_up_on(pool):
    source = """
        import anyio, store
        from starlette.responses import StreamingResponse
        from starlette.routing import Router

        async def ticks():
            try:
                while True:
                    await anyio.sleep(1)
                    yield "id: 7\\r\\ndata: tick\\r"
                    yield "\\n\\r\\n: ping\\r\\n\\r\\n"
            finally:
                store.is_closed = True

        app = Router(default=StreamingResponse(ticks(), media_type="text/event-stream"))
    """
    steps = get("/", disconnect_after=2.5), Pause(3), Probe("store.is_closed")
    transcript = run_one(pool, source, *steps, role="http", support={"store.py": "is_closed = False"})
    (exchange,) = calls(transcript)
    assert exchange.events == [{"at": second, "id": "7", "data": "tick"} for second in (1, 2)]
    assert (exchange.ending, parsed(transcript, "probe")) == ("hung_up", [True])


@pytest.mark.parametrize("role", ["server", "http"])
def test_no_role_gets_round_authorization(pool, role):
    # The http role asks at /mcp, whichever path the server chose.
    sources = {name: source.replace("/other", "/mcp") if role == "http" else source for name, source in GUARDED.items()}
    for name, transcript in play(pool, role, sources).items():
        assert [exchange.status for exchange in calls(transcript)] == [401], name


def test_the_server_role_still_speaks_stdio_to_a_server_that_has_nothing_to_skip(pool):
    for name, transcript in play(pool, "server", {"an open app": APP, "low-level": LOW_LEVEL}).items():
        assert parsed(transcript, "received")[0]["result"]["content"][0]["text"] == "ok", name


@pytest.mark.parametrize(
    ("role", "start"),
    [
        ("server", "mcp.run()"),
        ("script", "from mcp import Client\nClient(mcp)"),
        ("tests", "from mcp import Client\ndef test_it():\n    Client(mcp)"),
    ],
)
def test_a_way_in_that_checks_no_token_is_reported(pool, role, start):
    transcript = run_one(pool, WITH_AUTH + start, role=role)
    assert texts(transcript, "limit") == ["authorization"]
    assert "authorization is not applied" in "".join(texts(transcript, "log"))


def test_a_script_can_call_the_server_that_it_starts(pool):
    source = f"""{APP}
import asyncio
from mcp import Client

async def main():
    server = uvicorn.Server(uvicorn.Config(app, port=8001))
    serving = asyncio.create_task(server.serve())
    while not server.started:
        await asyncio.sleep(0.1)
    async with Client("http://127.0.0.1:8001/mcp") as client:
        print((await client.call_tool("act", {{}})).content[0].text)
    server.should_exit = True
    await serving

asyncio.run(main())
mcp.run(transport="streamable-http")
print("stopped")
"""
    assert "".join(texts(run_one(pool, source, role="script"), "output")) == "ok\nstopped\n"
