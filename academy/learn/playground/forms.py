"""What the playground's page posts: the session so far, and the line to add to it."""

import json
import re
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from academy.grading.jsonish import as_object, is_number, parse
from academy.learn.playground.questions import ACTIONS, answer_line
from academy.learn.playground.replay import MAX_HISTORY, MAX_LINE_CHARACTERS, Session
from academy.learn.playground.revisions import request_for
from academy.learn.workbench.forms import editor_form_or_400
from academy.sandbox.jobs import HttpOptions

_METHODS = {"tool": "tools/call", "prompt": "prompts/get", "resource": "resources/read", "template": "resources/read"}
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_SCHEME = re.compile(r"^(?:authorization: *)?bearer +", re.IGNORECASE)


class SessionForm(forms.Form):
    entropy = forms.IntegerField(min_value=0, max_value=2**32)
    epoch = forms.IntegerField(min_value=0, max_value=2**33)
    over_http = forms.BooleanField(required=False)
    handshake = forms.BooleanField(required=False)
    token = forms.CharField(required=False, max_length=4_000)

    def clean_token(self) -> str:
        # People paste the whole header.
        token = _SCHEME.sub("", self.cleaned_data["token"])
        if not (token.isascii() and token.isprintable()):
            raise forms.ValidationError(_("A token can hold only ASCII characters, on one line. Copy it again."))
        return token

    def clean(self) -> dict[str, Any]:
        history = tuple(map(_one_line, self.data.getlist("history")))  # type: ignore[attr-defined]
        if len(history) >= MAX_HISTORY:
            message = _("This session has had its %(count)d calls. Press Restart to begin another.")
            raise forms.ValidationError(message % {"count": MAX_HISTORY})
        return self.cleaned_data | {"history": history}


def posted_session(request: HttpRequest, fresh: Session) -> Session:
    """`fresh`, with the page's code and what it has sent so far. Raises ValidationError."""
    form = SessionForm(request.POST)
    if not form.is_valid():
        raise forms.ValidationError([str(message) for messages in form.errors.values() for message in messages])
    fields = dict(form.cleaned_data)
    http = HttpOptions(token=token) if (token := fields.pop("token")) else fresh.http
    return replace(fresh, source=editor_form_or_400(request).cleaned_data["source"], http=http, **fields)


def posted_line(data: QueryDict, session: Session) -> str | None:
    """The line to send, or None to start the server. Raises ValidationError."""
    kind, name = data.get("offer", ""), data.get("name", "")
    if kind == "raw":
        return _one_line(data.get("line", ""))
    if kind == "get":
        return _one_line(f"GET /{data.get('path', '').strip().removeprefix('/')}")
    if kind == "answer":
        return _one_line(_answer(data, session))
    if kind not in _METHODS:
        return None
    params = {"uri": name} if _METHODS[kind] == "resources/read" else {"name": name, "arguments": _arguments(data)}
    return next_request(session, _METHODS[kind], params)


def next_request(session: Session, method: str, params: dict[str, Any]) -> str:
    """Raises ValidationError."""
    return _one_line(request_for(method, params, id=len(session.history) + 1, legacy=session.is_legacy))


def _answer(data: QueryDict, session: Session) -> str:
    envelope, action = as_object(parse(data.get("envelope", ""))), data.get("action", "")
    if not envelope or action not in ACTIONS:
        raise forms.ValidationError(_("That answer belongs to no question. Make the call again."))
    contents: dict[str, dict[str, Any] | None] = dict.fromkeys(data.getlist("visit"))
    for key in data.getlist("question"):
        contents[key] = _arguments(data, question=key) if action == "accept" else None
    return answer_line(envelope, action, contents, id=len(session.history) + 1)


def _one_line(text: str) -> str:
    if len(text) > MAX_LINE_CHARACTERS:
        raise forms.ValidationError(_("A line may have %(count)d characters at most.") % {"count": MAX_LINE_CHARACTERS})
    # A line break would end the message, and people paste indented JSON.
    return _LINE_BREAK.sub(" ", text)


def _arguments(data: QueryDict, *, question: str | None = None) -> dict[str, Any]:
    """The values of a form's fields, or of those that belong to one of its questions."""
    rows = list(zip(*map(data.getlist, ("argument", "kind", "value")), strict=False))
    if question is not None:
        rows = [row for row, key in zip(rows, data.getlist("of"), strict=False) if key == question]
    return {name: _value(name, kind, typed) for name, kind, typed in rows if typed or kind == "required-text"}


def _value(name: str, kind: str, typed: str) -> Any:
    if kind.endswith("text"):
        return typed
    try:
        value = json.loads(typed)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        if kind.endswith("json"):
            message = _("“%(name)s” is not valid JSON. Write strings in double quotes, or send a raw line.")
            raise forms.ValidationError(message % {"name": name}) from None
        value = None
    # Anything may be typed for a number, to see what the server makes of it.
    return value if kind.endswith("json") or is_number(value) else typed
