"""Plays the client of a server that speaks HTTP: sends each step as a request, and reads its reply as it comes."""

import asyncio
import codecs
import json
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from mcp.shared.inbound import NAME_BEARING_METHODS, encode_header_value

from . import asgi, formats, network, replies, steps, values
from .issuer import Issuer
from .loop import running_loop
from .replies import Step, as_object, parse

_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_URL_PUNCTUATION = "/?&=%:@!$'()*+,;[]"
_CLEAN_UP_SECONDS = 30


class HttpClient:
    def __init__(self, site: asgi.Site, url: str) -> None:
        """`url` is that of the MCP endpoint."""
        self._site, self._url = site, urlsplit(url)
        self._calls: list[asgi.Call] = []
        self._readers: list[asyncio.Task[None]] = []
        # What a client of the handshake's era repeats in each later request.
        self._session_headers: dict[str, str] = {}

    async def take(self, planned: Sequence[Step]) -> None:
        loop = running_loop()
        async for index, step in steps.take(planned, ("send", "fetch"), lambda: all(c.ending for c in self._calls)):
            options = step.get("http") or {}
            call = asgi.Call(self._site, self._request(step, options))
            if options.get("disconnect_after") is not None:
                loop.call_later(options["disconnect_after"], call.hang_up)
            self._calls.append(call)
            self._readers.append(loop.create_task(self._read(call, index, step)))
        for call in self._calls:
            call.hang_up()
        await loop.settle(_CLEAN_UP_SECONDS, until=lambda: all(call.task.done() for call in self._calls))

    def _request(self, step: Step, options: Mapping[str, Any]) -> asgi.Request:
        method, text, usual = self._message(step["text"]) if step["kind"] == "send" else _fetch(step)
        body = text.encode(errors="replace")
        headers: dict[str, Any] = {"host": self._url.netloc, **usual}
        if body or method in ("POST", "PUT", "PATCH"):
            headers["content-length"] = len(body)
        if (token := options.get("token")) is not None:
            headers["authorization"] = f"Bearer {self._signed(token) if isinstance(token, dict) else token}"
        headers |= {name.lower(): value for name, value in options.get("headers", {}).items()}
        path = quote(str(options.get("path") or self._url.path), _URL_PUNCTUATION)
        given = [(name, formats.as_text(value)) for name, value in headers.items() if value is not None]
        return asgi.Request(method, f"{self._url.scheme}://{self._url.netloc}{path}", given, body)

    def _message(self, line: str) -> tuple[str, str, dict[str, Any]]:
        """A JSON-RPC message goes with the headers that Streamable HTTP requires."""
        message = as_object(parse(line))
        method, params = str(message.get("method")), as_object(message.get("params"))
        headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}
        version = as_object(params.get("_meta")).get(_VERSION_KEY)
        if version is None and (self._session_headers or not method.startswith("notifications/")):
            return "POST", line, headers | self._session_headers
        headers |= {"mcp-protocol-version": version or "2026-07-28", "mcp-method": method}
        if isinstance(name := params.get(NAME_BEARING_METHODS.get(method, "")), str):
            headers["mcp-name"] = encode_header_value(name)
        return "POST", line, headers

    def _signed(self, claims: Mapping[str, Any]) -> str:
        for target in map(values.resolve, network.hosts.values()):
            if isinstance(target, Issuer):
                return target.token(**{"aud": self._url.geturl(), **claims})
        raise LookupError("A step has a `token` to sign, but none of the exercise's hosts is an Issuer.")

    async def _read(self, call: asgi.Call, index: int, step: Step) -> None:
        await call.head()
        headers = {name.lower(): value for name, value in call.headers}
        replies.note(index, headers=headers)
        opens_session = as_object(parse(step.get("text", ""))).get("method") == "initialize"

        def hear(value: Any) -> None:
            if "jsonrpc" in as_object(value):
                replies.note_message(index, value)
                if opens_session and (version := as_object(value.get("result")).get("protocolVersion")):
                    session = {name: headers[name] for name in headers.keys() & {"mcp-session-id"}}
                    self._session_headers = {"mcp-protocol-version": version, **session}

        if headers.get("content-type", "").startswith("text/event-stream"):
            stream, events = formats.EventStream(), []
            decode = codecs.getincrementaldecoder("utf-8")("replace").decode
            async for chunk in call.chunks():
                for event in stream.feed(decode(chunk)):
                    data = parse(event.get("data", ""))
                    events.append(event if data is None else event | {"data": data})
                    hear(data)
            replies.note(index, events=events)
        else:
            text = b"".join([chunk async for chunk in call.chunks()]).decode(errors="replace")
            hear(body := parse(text))
            if "jsonrpc" not in as_object(body):
                replies.note(index, text=text, body=body)


def _fetch(step: Step) -> tuple[str, str, dict[str, Any]]:
    """A plain request has only the headers that its step gives, and that of its body's type."""
    if step["json"] is not None:
        return step["method"], json.dumps(step["json"], ensure_ascii=False), {"content-type": "application/json"}
    if step["form"] is not None:
        return step["method"], urlencode(step["form"]), {"content-type": "application/x-www-form-urlencoded"}
    return step["method"], formats.as_text(step["content"]), {}
