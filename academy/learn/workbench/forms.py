"""What the editor posts, in a lesson or in the playground."""

import json
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest

from academy.progress.drafts import normalised
from academy.sandbox.jobs import Job
from academy.sandbox.transcripts import Transcript, parse_transcripts


class PastedTextField(forms.CharField):
    def to_python(self, value: str | None) -> str | None:
        # Pasted text may hold a NUL, and a browser's own limit counts each CRLF as one character.
        return super().to_python(normalised(value or ""))


class EditorForm(forms.Form):
    """Only `source` is needed. Another field that cannot be read is left out, since the text matters more."""

    source = PastedTextField(required=False, strip=False)
    # The version of the draft that the editor last saw. One that has seen none overwrites nothing.
    version = forms.IntegerField(required=False, min_value=0, max_value=10**9)
    # A text that a button took out of the editor, and one that another tab left unsent.
    replaced = PastedTextField(required=False, strip=False)
    rival = PastedTextField(required=False, strip=False)
    # Whether the page saves its text by itself, so that a Check which arrives late must leave the draft alone.
    autosaves = forms.BooleanField(required=False)
    # Names a Check, so that sending it again makes no second attempt.
    key = PastedTextField(required=False, strip=False)
    # The name under which the page will ask for its place in the queue.
    ticket = forms.CharField(required=False, max_length=64)

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        seen = self.data.getlist("seen")  # type: ignore[attr-defined]
        return fields | {
            "version": fields.get("version") or 0,
            "ticket": fields.get("ticket") or None,
            # The other versions that the learner was shown, and has decided against.
            "seen": [int(rival) for rival in seen if is_small_number(rival)],
        }

    def transcripts(self, job: Job) -> tuple[Transcript, ...] | None:
        """What the browser says happened, or None if it asks the server to run the job."""
        if "events" not in self.data:
            return None
        try:
            events = json.loads(self.data["events"])
        except (ValueError, RecursionError):
            events = None
        if not isinstance(events, list):
            raise BadRequest("The field `events` must be a JSON list.")
        return parse_transcripts(job, events)


def editor_form_or_400(request: HttpRequest) -> EditorForm:
    if "source" not in request.POST:
        raise BadRequest("The field `source` is missing.")
    form = EditorForm(request.POST)
    form.full_clean()
    return form


def is_small_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10
