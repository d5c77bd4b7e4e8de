import json
import logging

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from django.test import Client
from django.urls import path

from academy.site.logs import JsonFormatter

pytestmark = pytest.mark.urls(__name__)


def _crash(request, token):
    raise RuntimeError(f"while serving {request.path}")


urlpatterns = [
    path("link/<token>/", lambda request, token: HttpResponse(status=410)),
    path("crash/<token>/", _crash),
    path("page/", lambda request: HttpResponse("<p>words</p>" * 100)),
    path("stream/", lambda request: StreamingHttpResponse(["data: a\n\n"] * 100, content_type="text/event-stream")),
]


def handler404(request, exception):
    return HttpResponse(status=404)


def handler500(request):
    return HttpResponse(status=500)


def csrf_failure(request, reason):
    return HttpResponse(status=403)


def _entries(caplog):
    return [json.loads(JsonFormatter().format(record)) for record in caplog.records]


@pytest.mark.parametrize(
    ("method", "address", "route", "status"),
    [
        ("GET", "/link/one-use-ñ/?code=one-use", "/link/<token>/", 410),
        ("POST", "/link/one-use/", "/link/<token>/", 403),
        ("GET", "/crash/one-use/", "/crash/<token>/", 500),
        ("GET", "/mistyped/one-use/", "(no route)", 404),
    ],
)
def test_a_request_is_logged_by_its_route_and_never_its_path(settings, caplog, method, address, route, status):
    settings.LOG_REQUESTS = True
    settings.CSRF_FAILURE_VIEW = f"{__name__}.csrf_failure"
    Client(enforce_csrf_checks=True, raise_request_exception=False).generic(method, address)

    entries = _entries(caplog)
    assert len(entries) == 2
    assert {(entry["method"], entry["route"], entry["status_code"]) for entry in entries} == {(method, route, status)}
    assert "one-use" not in json.dumps(entries)


def test_configured_secrets_are_hidden_in_messages_and_tracebacks(monkeypatch, caplog):
    monkeypatch.setenv("ACADEMY_LLM_API_KEY", "sk-made-up")
    error = ValueError("postgresql://ana:hunter2@db/academy")
    logging.getLogger("academy.tutor").error("Refused %s\nsecond line", "sk-made-up", exc_info=error)

    [entry] = _entries(caplog)
    assert entry["message"] == "Refused [hidden]\nsecond line"
    assert entry["exception"] == "ValueError: postgresql://ana:[hidden]@db/academy"


def test_pages_are_compressed_and_streams_are_not(client):
    assert client.get("/page/", headers={"Accept-Encoding": "gzip"})["Content-Encoding"] == "gzip"
    assert "Content-Encoding" not in client.get("/stream/", headers={"Accept-Encoding": "gzip"})


def test_the_content_security_policy_is_enforced_and_allows_nothing_inline(client):
    policy = client.get("/page/")["Content-Security-Policy"]
    assert "script-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
