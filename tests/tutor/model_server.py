"""A local server that speaks the streaming protocol of chat completions, well or badly as a test asks."""

import json
import re
import select
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-4f9a0c7e51d2"


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])


class ModelServer(ThreadingHTTPServer):
    """Each request gets the next of `script`, and the last one is repeated."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = [says("What does the reply say about `isError`?")]
        self.requests = []
        self.hung_up = threading.Event()
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def will(self, *script):
        self.script = list(script)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *exc_info):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(Request(self.path, headers, body))
        script = self.server.script
        self.close_connection = True
        try:
            (script.pop(0) if len(script) > 1 else script[0])(self)
        except ConnectionError:
            self.server.hung_up.set()

    def begin(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.delta({"role": "assistant", "content": ""})

    def event(self, data):
        payload = f"data: {data}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(payload), payload))

    def delta(self, delta, finish_reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}
        self.event(json.dumps(chunk))

    def words(self, text):
        for word in re.findall(r"\s*\S+|\s+", text):
            self.delta({"content": word})

    def end(self):
        self.wfile.write(b"0\r\n\r\n")

    def wait_for_hang_up(self):
        while not self.server.closing.is_set():
            if select.select([self.connection], [], [], 0.02)[0]:
                self.server.hung_up.set()
                return

    def log_message(self, *args):
        pass


def says(text, finish_reason="stop"):
    def behave(handler):
        handler.begin()
        handler.words(text)
        handler.delta({}, finish_reason)
        handler.event("[DONE]")
        handler.end()

    return behave


def responds(status, message="Something went wrong", headers=None, *, code=None, in_array=False):
    def behave(handler):
        error = {"error": {"message": message, "code": code}}
        body = json.dumps([error] if in_array else error).encode()
        handler.send_response(status)
        # Untold, the client would send its next request down a connection that is being closed.
        handler.send_header("Connection", "close")
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **(headers or {})}.items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(body)

    return behave


def stalls(after=None):
    """Go silent, before the headers or after some words."""

    def behave(handler):
        if after is not None:
            handler.begin()
            handler.words(after)
        handler.wait_for_hang_up()

    return behave


def drips(handler):
    """Never silent, and never done."""
    handler.begin()
    while not handler.server.closing.wait(0.05):
        handler.words(" and")


def breaks_off(after, *, cleanly=False):
    def behave(handler):
        handler.begin()
        handler.words(after)
        if cleanly:
            handler.end()

    return behave


def sends(*events):
    def behave(handler):
        handler.begin()
        for event in events:
            handler.event(event)
        handler.end()

    return behave


def chunk(content=None, finish_reason=None, **delta):
    """An event for `sends`."""
    return json.dumps({"choices": [{"delta": {"content": content, **delta}, "finish_reason": finish_reason}]})


def calls(*wanted):
    """Call tools, each given as a name and its arguments, in the fragments that providers send."""

    def behave(handler):
        handler.begin()
        for index, (name, arguments) in enumerate(wanted):
            handler.delta({"tool_calls": [{"index": index, "id": f"call_{index}", "function": {"name": name}}]})
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            for start in range(0, len(text), 4):
                handler.delta({"tool_calls": [{"index": index, "function": {"arguments": text[start : start + 4]}}]})
        handler.delta({}, "tool_calls")
        handler.event("[DONE]")
        handler.end()

    return behave


def only_thinks(handler):
    """Spend every token on reasoning, as a server with a reasoning parser reports it."""
    sends(chunk(reasoning_content="Let me see."), chunk(finish_reason="length"), "[DONE]")(handler)
