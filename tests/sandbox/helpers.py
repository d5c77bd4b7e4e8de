import json
import textwrap
import time

from academy.sandbox.jobs import Job, Plan, Send

META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
HEADER = "from mcp.server import MCPServer\nmcp = MCPServer('test')\n"
# The line on which a body given to `tool` starts.
BODY_LINE = 5


def request(method, request_id=1, **params):
    return json.dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": {**params, "_meta": META}})


def call(name="act", request_id=1, wait=30, **arguments):
    return Send(request("tools/call", request_id, name=name, arguments=arguments), wait)


def tool(body, *, prefix=""):
    """A server whose one tool, `act`, has this body."""
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"{HEADER}@mcp.tool()\n{prefix}def act(n: int = 0):\n{body}\n"


def run_each(pool, sources, steps=None):
    """Run several servers in one job, to spare a process for each. Gives their transcripts by name."""
    plans = [Plan(name, steps or (call(),), files={"variant.txt": source}) for name, source in sources.items()]
    job = Job("exec(compile(open('variant.txt').read(), __file__, 'exec'))", tuple(plans))
    return {transcript.plan_id: transcript for transcript in pool.run(job)}


def run_one(pool, source, *steps, **job):
    return pool.run(Job(textwrap.dedent(source), (Plan("only", steps),), **job))[0]


def events(transcript, kind):
    return [event for event in transcript.events if event.kind == kind]


def texts(transcript, kind):
    return [event.text for event in events(transcript, kind)]


def parsed(transcript, kind):
    return [json.loads(text) for text in texts(transcript, kind)]


def answers(transcript):
    """The text of each tool result."""
    return [reply["result"]["content"][0]["text"] for reply in parsed(transcript, "received") if "id" in reply]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.01)
    return outcome
