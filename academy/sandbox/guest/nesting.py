"""Makes deeply nested JSON raise RecursionError, as on CPython. The C parser would overflow the engine's stack."""

import copy
import json
import json.scanner
from typing import Any

from pydantic_core import from_json

# Text with fewer brackets than this is safe however they are nested.
_SAFE_DEPTH = 500

_raw_decode = json.JSONDecoder.raw_decode


def _is_deep(text: str) -> bool:
    if text.count("[") + text.count("{") < _SAFE_DEPTH:
        return False
    try:
        from_json(text.encode(errors="replace"))
    except ValueError as error:
        return "recursion" in str(error)
    return False


def _guarded_raw_decode(decoder: json.JSONDecoder, s: str, idx: int = 0) -> tuple[Any, int]:
    if _is_deep(s):
        decoder = copy.copy(decoder)
        vars(decoder)["scan_once"] = vars(json.scanner)["py_make_scanner"](decoder)
    return _raw_decode(decoder, s, idx)


def install() -> None:
    json.JSONDecoder.raw_decode = _guarded_raw_decode  # type: ignore[method-assign,assignment]
