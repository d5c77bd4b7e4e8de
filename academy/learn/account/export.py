"""Everything that the site holds about a person, as one JSON file that is written while it is sent."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from academy.accounts.export import export_account
from academy.accounts.models import User
from academy.progress.export import export_progress
from academy.tutor.export import export_conversations


def export_everything(user: User, *, now: datetime) -> Iterator[str]:
    everything = {
        "format": 1,
        "exported_at": now,
        "account": export_account(user),
        "progress": export_progress(user, collect=iter),
        "certificates": list(
            user.certificates.values("course_id", "title", "parts", "earned_at", "name", "code", "published_at")
        ),
        "conversations": export_conversations(user, collect=iter),
    }
    return _json_pieces(everything)


def _json_pieces(value: Any, margin: str = "\n") -> Iterator[str]:
    """Write an iterator as a list, one item at a time, which `json` cannot do."""
    inner = f"{margin}  "
    if isinstance(value, dict):
        yield "{"
        for index, (key, item) in enumerate(value.items()):
            yield f"{',' if index else ''}{inner}{json.dumps(key)}: "
            yield from _json_pieces(item, inner)
        yield f"{margin}}}"
    elif isinstance(value, Iterator):
        yield "["
        for index, item in enumerate(value):
            yield f"{',' if index else ''}{inner}{_whole(item, inner)}"
        yield f"{margin}]"
    else:
        yield _whole(value, margin)


def _whole(value: Any, margin: str) -> str:
    return json.dumps(value, indent=2, cls=DjangoJSONEncoder).replace("\n", margin)
