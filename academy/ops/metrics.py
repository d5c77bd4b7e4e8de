"""/metrics: this node's figures, in Prometheus's format."""

from contextlib import suppress
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.shared import shared_pool
from academy.site.metrics import instruments
from academy.site.middleware import Handler

_REFUSALS = {
    HTTPStatus.REQUEST_TIMEOUT,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.TOO_MANY_REQUESTS,
    HTTPStatus.SERVICE_UNAVAILABLE,
}


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    from prometheus_client.exposition import choose_encoder

    scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token.strip(), settings.METRICS_TOKEN):
        return HttpResponse(status=HTTPStatus.UNAUTHORIZED, headers={"WWW-Authenticate": "Bearer"})
    _measure_queue()
    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return HttpResponse(encode(instruments().registry), content_type=content_type)


def serve_metrics(get_response: Handler) -> Handler:
    """Comes before the test of hosts, because Prometheus asks each node by its own address. It also counts refusals."""
    if not settings.METRICS_TOKEN:
        raise MiddlewareNotUsed
    refusals = instruments().refusals

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info in ("/metrics", "/metrics/"):
            return metrics(request)
        response = get_response(request)
        if response.status_code in _REFUSALS:
            route = request.resolver_match.url_name if request.resolver_match else ""
            refusals.labels(str(int(response.status_code)), route or "").inc()
        return response

    return middleware


def _measure_queue() -> None:
    with suppress(SandboxUnavailableError):  # /healthz reports that.
        pool = shared_pool()
        running, waiting = pool.load()
        for state, jobs, places in (("running", running, pool.size), ("waiting", waiting, pool.queue_length)):
            instruments().jobs.labels(state).set(jobs)
            instruments().places.labels(state).set(places)
