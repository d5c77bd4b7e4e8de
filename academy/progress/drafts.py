"""The text in a learner's editor. No save ever overwrites a text that its sender had not seen."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from academy.accounts.models import User
from academy.progress.models import Draft, RivalDraft
from academy.progress.storage import locked, storable

# Far above what can be checked, so that a file too long to check can still be kept and trimmed.
MAX_DRAFT_CHARACTERS = 200_000
MAX_RIVALS = 20


class DraftTooLongError(ValueError):
    """The text has more than MAX_DRAFT_CHARACTERS."""


@dataclass(frozen=True)
class Rival:
    id: int
    source: str
    updated_at: datetime


@dataclass(frozen=True)
class SavedDraft:
    source: str
    version: int
    updated_at: datetime
    # Texts that disagreed with this one, newest first, until the learner picks.
    rivals: tuple[Rival, ...] = ()

    @property
    def conflict(self) -> bool:
        return bool(self.rivals)


def current_draft(user: User, lesson_id: str) -> SavedDraft | None:
    draft = Draft.objects.filter(user=user, lesson_id=lesson_id).first()
    return _saved(draft) if draft else None


def save_draft(user: User, lesson_id: str, source: str, *, base_version: int | None, now: datetime) -> SavedDraft:
    """Make `source` the draft. If the draft has moved on from `base_version`, the text that it held becomes a rival.

    `base_version` is 0 from an editor that has seen no draft, and None to replace whatever is there.
    """
    if len(source) > MAX_DRAFT_CHARACTERS:
        raise DraftTooLongError
    source = normalised(source)
    with locked(user):
        defaults = {"source": source, "updated_at": now}
        draft, _ = Draft.objects.get_or_create(user=user, lesson_id=lesson_id, defaults=defaults)
        if draft.source != source:
            if base_version not in (None, draft.version):
                keep_rival(draft, draft.source, draft.updated_at)
                oldest = draft.rivals.order_by("-updated_at", "-pk").values_list("pk", flat=True)[MAX_RIVALS:]
                draft.rivals.filter(pk__in=list(oldest)).delete()
            draft.rivals.filter(source=source).delete()
            draft.source, draft.version, draft.updated_at = source, draft.version + 1, now
            draft.save()
        return _saved(draft)


def resolve_conflict(
    user: User, lesson_id: str, source: str, *, base_version: int | None, seen: Collection[int], now: datetime
) -> SavedDraft:
    """Keep `source`, the learner's pick, and drop the rivals that they were shown. Any newer rival stays."""
    with locked(user):
        RivalDraft.objects.filter(draft__user=user, draft__lesson_id=lesson_id, pk__in=seen).delete()
        return save_draft(user, lesson_id, source, base_version=base_version, now=now)


def keep_rival(draft: Draft, source: str, updated_at: datetime) -> None:
    if not draft.rivals.filter(source=source).exists():
        draft.rivals.create(source=source, updated_at=updated_at)


def normalised(source: str) -> str:
    """A form sends CRLF where a script sends LF, and the two must not look like different texts."""
    return storable(source).replace("\r\n", "\n")


def _saved(draft: Draft) -> SavedDraft:
    rivals = draft.rivals.order_by("-updated_at", "-pk").values_list("pk", "source", "updated_at")
    return SavedDraft(draft.source, draft.version, draft.updated_at, tuple(Rival(*row) for row in rivals))
