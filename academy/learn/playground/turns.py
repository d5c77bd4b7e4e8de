"""Taking a turn over HTTP: what the playground's views share with those of the model's panel."""

from collections.abc import Callable
from functools import wraps

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from academy.grading.faults import inspect_source
from academy.learn.playground.replay import Session, Turn, job_for, read_turn
from academy.learn.workbench import refusals
from academy.learn.workbench.forms import editor_form_or_400
from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError
from academy.sandbox.shared import shared_pool
from academy.site.http import refusal

View = Callable[[HttpRequest], HttpResponseBase]


def explains_refusals(view: View) -> View:
    """Answer bad input, and a sandbox that cannot take the job, in words that the page shows."""

    @wraps(view)
    def explained(request: HttpRequest) -> HttpResponseBase:
        try:
            return view(request)
        except ValidationError as error:
            return refusal(" ".join(error.messages), status=422)
        except SandboxBusyError:
            return refusals.busy()
        except SandboxUnavailableError:
            return refusal(_("Your code could not be run. The fault is ours: try again in a moment."), status=503)

    return explained


def play(request: HttpRequest, session: Session, line: str | None) -> Turn:
    """Read the events that the browser posted, or else run the job here."""
    form = editor_form_or_400(request)
    if not inspect_source(session.source) and (transcripts := form.transcripts(job_for(session, line))):
        return read_turn(session, line, transcripts[0])
    return play_here(session, line, ticket=form.cleaned_data["ticket"])


def play_here(session: Session, line: str | None, *, ticket: str | None = None) -> Turn:
    if fault := inspect_source(session.source):
        return Turn(fault=fault)
    [transcript] = shared_pool().run(job_for(session, line), ticket=ticket)
    return read_turn(session, line, transcript)
