import re
from html import unescape

import pytest

from academy.content.library import current_library
from academy.learn.catalog import showcase
from tests.learn.workbench.support import post

pytestmark = pytest.mark.django_db

COUNTER = """
```python run
from mcp.server import MCPServer

mcp = MCPServer("counter")
seen = []


@mcp.tool()
def tick() -> str:
    seen.append(1)
    return f"tick {len(seen)}"
```

```text request
tools/call {"name": "tick"}
```

```text request
tools/call {"name": "tick"}
```

```text request fresh
tools/call {"name": "tick"}
```

```python script
print(6 * 7)
```

## Summary"""


def sample(index=0):
    return current_library().lesson("hello").page("en").samples[index]


def run(client, index=0, **edits):
    fields = {"source": sample(index).code, "request": [block.shown for block in sample(index).blocks]} | edits
    return post(client, f"/en/samples/run/?lesson=hello&sample={index}", **fields)


def text_of(response):
    return unescape(re.sub("<[^>]+>", "", response.json()["html"]))


def test_an_untouched_sample_gives_the_reply_that_the_lesson_prints(client, pool):
    assert sample().replies[0] in text_of(run(client))


def test_the_code_and_the_request_can_both_be_changed(client, pool):
    edits = {"source": sample().code.replace("Hello", "Hola"), "request": sample().blocks[0].shown.replace("Ada", "Ñu")}
    assert "Hola, Ñu!" in text_of(run(client, **edits))


def test_blocks_share_a_server_until_one_is_fresh_and_scripts_print(client, pool, lessons_dir):
    page = lessons_dir / "basics/01-hello/en.md"
    page.write_text(page.read_text().replace("\n## Summary", COUNTER))
    current_library().refresh()
    assert re.findall(r'"text": "tick (\d)"', text_of(run(client, 1))) == ["1", "2", "1"]
    assert "42" in text_of(run(client, 2))


def test_slips_are_named(client, pool):
    assert "not valid JSON" in text_of(run(client, request='{"jsonrpc": "2.0",}'))
    assert run(client, source="def broken(").json()["faults"][0]["line"] == 1


@pytest.mark.parametrize(("requests", "words"), [([" "], "is empty"), (["x" * 20_000], "at most"), ([], "has changed")])
def test_requests_that_cannot_be_sent_are_refused(client, requests, words):
    response = run(client, request=requests)
    assert (response.status_code, words in response.text) == (422, True)


def test_an_excerpt_does_not_offer_to_run(client):
    assert not re.search("data-run-sample|Open in playground", client.get("/en/courses/basics/divide/").text)
    assert post(client, "/en/samples/run/?lesson=divide&sample=0", source="1").status_code == 404


def test_the_landing_pages_sample_runs(client, pool):
    request = showcase.SAMPLE.blocks[0].shown.replace("rize", "rice")
    assert '"result": 4' in text_of(post(client, "/en/samples/run/", source=showcase.SOURCE, request=request))
