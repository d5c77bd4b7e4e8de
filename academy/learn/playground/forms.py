"""What the playground's page posts: the session so far, and the line to add to it."""

import json
import re
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from academy.grading.jsonish import is_number
from academy.grading.wire import message_line, request_line
from academy.learn.playground.replay import MAX_HISTORY, MAX_LINE_CHARACTERS, Session

_METHODS = {"tool": "tools/call", "prompt": "prompts/get", "resource": "resources/read", "template": "resources/read"}
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


class SessionForm(forms.Form):
    entropy = forms.IntegerField(min_value=0, max_value=2**32)
    epoch = forms.IntegerField(min_value=0, max_value=2**33)

    def clean(self) -> dict[str, Any]:
        history = tuple(map(_one_line, self.data.getlist("history")))  # type: ignore[attr-defined]
        if len(history) >= MAX_HISTORY:
            message = _("This session has had its %(count)d calls. Press Restart to begin another.")
            raise forms.ValidationError(message % {"count": MAX_HISTORY})
        return self.cleaned_data | {"history": history}


def posted_line(data: QueryDict, session: Session) -> str | None:
    """The line to send, or None to start the server. Raises ValidationError."""
    kind = data.get("offer", "")
    if kind == "raw":
        return _one_line(data.get("line", ""))
    if kind not in _METHODS:
        return None
    name = data.get("name", "")
    params = {"uri": name} if _METHODS[kind] == "resources/read" else {"name": name, "arguments": _arguments(data)}
    number = len(session.history) + 1
    if session.is_legacy:
        return _one_line(message_line(id=number, method=_METHODS[kind], params=params))
    return _one_line(request_line(_METHODS[kind], params, id=number))


def _one_line(text: str) -> str:
    if len(text) > MAX_LINE_CHARACTERS:
        raise forms.ValidationError(_("A line may have %(count)d characters at most.") % {"count": MAX_LINE_CHARACTERS})
    # A line break would end the message, and people paste indented JSON.
    return _LINE_BREAK.sub(" ", text)


def _arguments(data: QueryDict) -> dict[str, Any]:
    arguments = {}
    for name, kind, typed in zip(*map(data.getlist, ("argument", "kind", "value")), strict=False):
        if typed or kind == "required-text":
            arguments[name] = _value(name, kind, typed)
    return arguments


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
