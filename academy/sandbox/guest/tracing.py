"""OpenTelemetry's SDK, made to work without threads. Only the tracing bundle imports this module."""

import importlib
from collections.abc import Sequence
from functools import reduce
from typing import Any

import opentelemetry

# The API's part of this namespace package was found before the SDK's archive was there.
opentelemetry.__path__.append("/lib/tracing.zip/opentelemetry")
_resources = importlib.import_module("opentelemetry.sdk.resources")


def _detect_in_turn(detectors: Sequence[Any], initial_resource: Any = None, timeout: int = 5) -> Any:
    first = initial_resource or _resources.Resource.create()
    return reduce(lambda resource, detector: resource.merge(detector.detect()), detectors, first)


vars(_resources)["get_aggregated_resources"] = _detect_in_turn
