"""Download: a learner's server as a folder that runs on their own computer."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header

from academy.learn.workbench.portable import seeded, with_guarded_run
from academy.sandbox.downloads import pinned_versions

# The packages whose versions decide what goes over the wire. They bring the rest.
_PINNED = ("mcp", "pydantic", "anyio")


def archive_response(name: str, source: str, support: Mapping[str, str], seed: Mapping[str, Any]) -> HttpResponse:
    files = {
        "README.md": render_to_string("learn/workbench/download/README.md", {"name": name}).lstrip(),
        "requirements.txt": "".join(f"{package}=={pinned_versions()[package]}\n" for package in _PINNED),
        **seeded(support, seed),
        "server.py": with_guarded_run(source),
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.zip")}
    return HttpResponse(content.getvalue(), content_type="application/zip", headers=headers)
