"""Exercises of the http role on their pages: Run and Check, the inspector, the playground and Download."""

import io
import zipfile
from pathlib import Path

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from academy.grading.verdict import Exchange, HttpExchange
from academy.learn.workbench.download import with_guarded_run
from tests.learn.workbench.support import Bench, files_of, post

GUARD = 'if __name__ == "__main__":\n    '
MARKUP = "<img src=x>"


@pytest.fixture(autouse=True)
def _real_servers(settings):
    settings.LESSONS_DIR = Path(__file__).parents[2] / "fixtures" / "real_servers"


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_run_in_the_browser_and_check_agree_and_show_the_exchanges(page, pool):
    bench, files = Bench(page).open("/en/l/bearer-tokens/"), files_of("bearer-tokens")
    bench.expect_runtime("ready")
    sent_to_the_server = []
    page.on("request", lambda request: sent_to_the_server.append(request.url))

    bench.press("Run", "failed")
    expect(bench.results).to_contain_text("whoami() was answered with HTTP 200. Expected: 401.")
    bench.write(files.solution)
    bench.press("Run", "passed")
    assert not [url for url in sent_to_the_server if "fastapi" in url or "tracing" in url]

    refused = bench.results.locator("[data-scenario=refused]")
    refused.locator("summary").first.click()
    expect(refused.locator(".exchange").first).to_contain_text("HTTP 401 Unauthorized")
    expect(refused.locator(".exchange").first).to_contain_text("resource_metadata=")
    expect(refused).to_contain_text('"aud": "https://other.test/mcp"')
    expect(refused).to_contain_text("POST https://login.example.test/introspect")
    bench.press("Check", "passed")


def test_the_inspector_shows_what_a_program_wrote_as_text():
    events = [{"at": 1.0, "event": MARKUP, "id": MARKUP, "data": MARKUP}]
    headers = {"location": MARKUP, MARKUP: MARKUP}
    wire = [
        Exchange(MARKUP, MARKUP, "http_error", http=HttpExchange(MARKUP, MARKUP, headers, MARKUP, 307, headers, *reply))
        for reply in ((MARKUP, [], "complete", False), ("", events, "hung_up", True))
    ]

    html = render_to_string("components/wire.html", {"exchanges": wire})

    assert "<img" not in html
    for words in ("HTTP 307 Temporary Redirect", "Location", "1.0 s", "Your code sent", "The client closed it"):
        assert words in html


@pytest.mark.django_db
def test_the_playground_does_not_skip_authorization(client, pool):
    source = files_of("bearer-tokens").solution
    fields = {"entropy": 1, "epoch": 1_800_000_000}

    over_http = post(client, "/en/playground/turn/", source=source, **fields).json()
    on_stdio = post(client, "/en/playground/turn/", source=source.replace('"streamable-http"', '"stdio"'), **fields)

    assert "HTTP 401 Unauthorized" in str(over_http)
    assert "whoami" not in over_http["offers"]
    assert "authorization was not applied" in str(on_stdio.json())


@pytest.mark.django_db
def test_a_sample_in_the_playground_has_its_courses_modules_and_hosts(client, pool):
    source = "import forecasts, httpx2\nprint(httpx2.get('https://api.weather.test/').status_code, forecasts.key)"

    reply = post(client, "/en/playground/turn/?lesson=upstream", source=source, entropy=1, epoch=1_800_000_000)

    assert "401 demo-key" in str(reply.json())


@pytest.mark.django_db
def test_a_download_has_the_shared_modules_and_says_how_to_serve_it(client):
    response = client.post("/en/workbench/mounting/download/", {"source": files_of("mounting").solution})
    archive = zipfile.ZipFile(io.BytesIO(response.content))

    assert {"oven.py", "login.py", "academy_issuer.py"} <= set(archive.namelist())
    assert "\nfastapi==" in archive.read("requirements.txt").decode()
    assert "--transport http" in archive.read("README.md").decode()
    assert archive.read("server.py").decode() == files_of("mounting").solution


@pytest.mark.parametrize(
    ("source", "http", "last_line"),
    [
        ("mcp = MCPServer()", True, 'mcp.run(transport="streamable-http")'),
        ("mcp = MCPServer()\nsafe = Guard(mcp.streamable_http_app())", True, "uvicorn.run(safe)"),
        ("app = FastAPI()\nuvicorn.run(app, port=1)", True, "uvicorn.run(app, port=1)"),
        ("server = Server('a')", True, "uvicorn.run(server.streamable_http_app())"),
        ("server = Server('a')", False, "anyio.run(serve)"),
    ],
)
def test_a_download_starts_what_the_sandbox_served(source, http, last_line):
    program = with_guarded_run(source, http=http)

    assert program.count(GUARD) == 1
    assert program.splitlines()[-1] == f"    {last_line}"
