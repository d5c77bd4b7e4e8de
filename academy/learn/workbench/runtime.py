"""Serves the sandbox runtime to the browser's worker."""

import re
from pathlib import Path

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from academy.grading.wire import request_line
from academy.sandbox.jobs import Job, Plan, Send
from academy.sandbox.limits import DEFAULT_LIMITS
from academy.sandbox.runtime import Runtime, find_runtime

# A quality of zero is a refusal.
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?(?![.\d]))")
_MEDIA_TYPES = {".mjs": "text/javascript", ".json": "application/json", ".wasm": "application/wasm"}
# The server counts CPU time. A page has only the wall clock, and perhaps a slower machine.
_PLAN_SECONDS = 1.5 * DEFAULT_LIMITS.plan_cpu_seconds
_WARM_UP_SERVER = """
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("warm-up")

@mcp.tool()
def share(name: str, parts: float) -> dict[str, float]:
    if parts < 0:
        raise ToolError("Too few.")
    return {name: 1 / parts}
"""


class _LargeFile(FileResponse):
    block_size = 512 * 1024


@never_cache
@require_safe
def current(request: HttpRequest) -> HttpResponse:
    """Pages ask, because a cached one may be older than the runtime."""
    worker = reverse("runtime_file", args=[_runtime_or_404().digest, "worker.mjs"])
    return JsonResponse({"worker": worker, "planSeconds": _PLAN_SECONDS, "warmUp": _warm_up().as_json()})


@require_safe
def file(request: HttpRequest, digest: str, name: str) -> FileResponse:
    runtime = _runtime_or_404()
    path = runtime.browser_files.get(name)
    if digest != runtime.digest or path is None:
        raise Http404
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable",
        "Vary": "Accept-Encoding",
        "Content-Security-Policy": _worker_policy(request.get_host() + request.path.removesuffix(name)),
    }
    media_type = _MEDIA_TYPES.get(path.suffix, "application/octet-stream")
    if _GZIP.search(request.headers.get("Accept-Encoding", "")):
        path, headers["Content-Encoding"] = Path(f"{path}.gz"), "gzip"
    return _LargeFile(path.open("rb"), content_type=media_type, filename=name, headers=headers)


def _warm_up() -> Job:
    """A job of our own for an idle worker. Browsers optimise WebAssembly only once it has run for a while."""
    calls = [request_line("tools/call", {"name": "share", "arguments": {"name": "a", "parts": n}}) for n in (2, -1, 0)]
    return Job(_WARM_UP_SERVER, tuple(Plan(str(number), (Send(call),)) for number, call in enumerate(calls)))


def _worker_policy(folder: str) -> str:
    """The worker has the learner's cookies and runs whatever they paste, so it may reach only its own files."""
    return f"default-src 'none'; script-src {folder} 'wasm-unsafe-eval'; connect-src {folder}"


def _runtime_or_404() -> Runtime:
    if (runtime := find_runtime(settings.CACHE_DIR)) is None:
        raise Http404
    return runtime
