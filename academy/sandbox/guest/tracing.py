"""Records spans with OpenTelemetry's SDK, which is made to work without threads. The tracing bundle imports this."""

import importlib
import json
from collections.abc import Sequence
from functools import reduce
from typing import Any

import opentelemetry
from opentelemetry import trace

from . import host, undo

# The API's part of this namespace package was found before the SDK's archive was there.
opentelemetry.__path__.append("/lib/tracing.zip/opentelemetry")
_resources = importlib.import_module("opentelemetry.sdk.resources")
_sdk = importlib.import_module("opentelemetry.sdk.trace")
_make_provider = _sdk.TracerProvider.__init__


def record_spans() -> None:
    """For this plan, record each span as it ends, whether or not the code sets a provider of its own."""

    def make_provider(provider: Any, *args: Any, **options: Any) -> None:
        _make_provider(provider, *args, **options)
        recorder = _sdk.SpanProcessor()
        recorder.on_end = _record
        provider.add_span_processor(recorder)

    undo.set_attribute(_sdk.TracerProvider, "__init__", make_provider)
    # Not `set_tracer_provider`, which works only once, and is the learner's to call.
    trace._TRACER_PROVIDER = _sdk.TracerProvider()


def _record(span: Any) -> None:
    members = {
        "name": span.name,
        "kind": span.kind.name.lower(),
        "trace_id": trace.format_trace_id(span.context.trace_id),
        "span_id": trace.format_span_id(span.context.span_id),
        "parent_id": span.parent and trace.format_span_id(span.parent.span_id),
        "status": span.status.status_code.name.lower(),
        "description": span.status.description,
        "attributes": dict(span.attributes),
        "events": [{"name": event.name, "attributes": dict(event.attributes or {})} for event in span.events],
        "seconds": round((span.end_time - span.start_time) / 1e9, 2),
    }
    host.emit("span", json.dumps(members, ensure_ascii=False, default=repr))


def _detect_in_turn(detectors: Sequence[Any], initial_resource: Any = None, timeout: int = 5) -> Any:
    first = initial_resource or _resources.Resource.create()
    return reduce(lambda resource, detector: resource.merge(detector.detect()), detectors, first)


vars(_resources)["get_aggregated_resources"] = _detect_in_turn
