"""One snapshot for a request, shared by the view and every tag on its page."""

from django.http import HttpRequest
from django.utils import timezone

from academy.content.records import Lesson
from academy.progress.snapshot import Snapshot, snapshot_of


def snapshot_for(request: HttpRequest, lesson: Lesson | None = None) -> Snapshot:
    """The visitor's progress as it was at the first call, so a view that writes must do that first."""
    taken: dict[str | None, Snapshot] = vars(request).setdefault("_progress_snapshots", {})
    key = lesson.id if lesson else None
    if key not in taken:
        taken[key] = snapshot_of(request.user, lesson, timezone.now())
        taken.setdefault(None, taken[key])
    return taken[key]
