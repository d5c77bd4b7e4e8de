"""`?lesson=ID&sample=INDEX` names a lesson's sample. With no lesson, it is the landing page's."""

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from academy.accounts.submissions import stores_nothing
from academy.content.records import Sample
from academy.grading.faults import inspect_source
from academy.learn.catalog import showcase
from academy.learn.playground.turns import explains_refusals
from academy.learn.samples.edits import Sending, sending_for
from academy.learn.samples.lookup import sample_or_404, sample_support
from academy.learn.samples.trial import Outcome, Trial
from academy.learn.workbench import refusals
from academy.learn.workbench.forms import editor_form_or_400
from academy.learn.workbench.results import fault_marks
from academy.progress.drafts import normalised
from academy.sandbox.shared import shared_pool


@require_POST
@stores_nothing
@explains_refusals
def job(request: HttpRequest) -> HttpResponse:
    """The job for the browser to run, before it posts the same fields and its events to `run`."""
    return JsonResponse(_posted_trial(request).job().as_json())


@require_POST
@stores_nothing
@explains_refusals
def run(request: HttpRequest) -> HttpResponse:
    if refusals.too_fast(request, "sample"):
        return refusals.slow_down()
    trial = _posted_trial(request)
    outcome = _outcome_of(request, trial)
    context = {"outcome": outcome, "is_script": trial.sample.role == "script", "in_browser": "events" in request.POST}
    html = render_to_string("learn/samples/_outcome.html", context)
    return JsonResponse({"html": html, **fault_marks(outcome.fault)})


def _posted_trial(request: HttpRequest) -> Trial:
    if "lesson" not in request.GET:
        sample = showcase.SAMPLE
        return Trial(sample, _source(request), _sendings(request, sample), print_replies=showcase.print_replies)
    lesson, _index, sample = sample_or_404(request)
    if not sample.runnable:
        raise Http404
    return Trial(sample, _source(request), _sendings(request, sample), sample_support(request, lesson))


def _source(request: HttpRequest) -> str:
    source: str = editor_form_or_400(request).cleaned_data["source"]
    return source


def _sendings(request: HttpRequest, sample: Sample) -> tuple[Sending, ...]:
    texts = request.POST.getlist("request")
    if len(texts) != len(sample.blocks):
        raise ValidationError(_("This lesson has changed since the page was opened. Copy your changes and reload it."))
    return tuple(map(sending_for, sample.blocks, map(normalised, texts)))


def _outcome_of(request: HttpRequest, trial: Trial) -> Outcome:
    if fault := inspect_source(trial.source):
        return Outcome(fault=fault)
    form, work = editor_form_or_400(request), trial.job()
    transcripts = form.transcripts(work)
    if transcripts is None:
        transcripts = shared_pool().run(work, ticket=form.cleaned_data["ticket"])
    return trial.outcome(transcripts)
