"""The text in a learner's editor. No save overwrites a text that its sender had not seen, and none is thrown away.

A text that disagrees with the draft is a rival until the learner picks. One that loses, or is replaced, is history.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Case, QuerySet, When
from django.db.models.functions import Length
from django.db.models.lookups import LessThanOrEqual

from academy.accounts.models import User
from academy.progress.models import Draft, ReplacedDraft, RivalDraft
from academy.progress.quotas import require_room_for_draft
from academy.progress.storage import locked, storable

# Far above what can be checked, so that a file too long to check can still be kept and trimmed.
MAX_DRAFT_CHARACTERS = 200_000
MAX_RIVALS = 20
MAX_REPLACED = 50
_SHORT_CHARACTERS = 16_000
# A save that drops more lines than this, and most of the text, is a wipe or a paste rather than an edit.
_FEW_LINES = 2


class DraftTooLongError(ValueError):
    """The text has more than MAX_DRAFT_CHARACTERS."""


@dataclass(frozen=True)
class Rival:
    id: int
    # None when it is too long to come with every reply. Read it through `rivals_of`.
    source: str | None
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


def rivals_of(user: User, lesson_id: str) -> QuerySet[RivalDraft]:
    return RivalDraft.objects.filter(draft__user=user, draft__lesson_id=lesson_id)


def history_of(user: User, lesson_id: str) -> QuerySet[ReplacedDraft]:
    """Newest first."""
    return ReplacedDraft.objects.filter(draft__user=user, draft__lesson_id=lesson_id).order_by("-pk")


def save_draft(
    user: User, lesson_id: str, source: str, *, base_version: int | None, now: datetime, only_if_current: bool = False
) -> SavedDraft:
    """Make `source` the draft. If the draft has moved on from `base_version`, the text that it held becomes a rival.

    `base_version` is 0 from an editor that has seen no draft, and None to replace whatever is there.
    With `only_if_current`, a draft that has moved on is left as it is.
    """
    if len(source) > MAX_DRAFT_CHARACTERS:
        raise DraftTooLongError
    source = normalised(source)
    with locked(user):
        draft = Draft.objects.filter(user=user, lesson_id=lesson_id).first()
        # There are only so many drafts, so short ones need not be counted at every save.
        if len(source) > max(_SHORT_CHARACTERS, len(draft.source) if draft else 0):
            require_room_for_draft(user)
        draft = draft or Draft.objects.create(user=user, lesson_id=lesson_id, source=source, updated_at=now)
        is_current = base_version in (None, draft.version)
        if draft.source != source and (is_current or not only_if_current):
            _replace_text(draft, source, is_current=is_current, now=now)
        return _saved(draft)


def resolve_conflict(
    user: User, lesson_id: str, source: str, *, base_version: int | None, seen: Collection[int], now: datetime
) -> SavedDraft:
    """Keep `source`, the learner's pick, and move the rivals that they were shown to the history. Newer ones stay."""
    with locked(user):
        _retire(rivals_of(user, lesson_id).filter(pk__in=seen), now)
        return save_draft(user, lesson_id, source, base_version=base_version, now=now)


def keep_beside_draft(user: User, lesson_id: str, *, replaced: str, rival: str, now: datetime) -> SavedDraft:
    """Keep a text that a button took out of the editor, and one that another tab left unsent. Either may be empty."""
    with locked(user):
        draft = Draft.objects.get(user=user, lesson_id=lesson_id)
        require_room_for_draft(user)
        _keep_in_history(draft, normalised(replaced), now)
        if normalised(rival) not in ("", draft.source):
            keep_rival(draft, normalised(rival), now)
        return _saved(draft)


def reset_draft(user: User, lesson_id: str, starter: str, *, now: datetime) -> None:
    """Put the starter back, and keep in the history whatever the draft held. The caller holds the learner's lock."""
    if draft := Draft.objects.filter(user=user, lesson_id=lesson_id).exclude(source=starter).first():
        require_room_for_draft(user)
        _retire(draft.rivals.all(), now)
        _keep_in_history(draft, draft.source, now)
        _replace_text(draft, starter, is_current=True, now=now)


def keep_rival(draft: Draft, source: str, updated_at: datetime) -> None:
    if not draft.rivals.filter(source=source).exists():
        draft.rivals.create(source=source, updated_at=updated_at)
        _retire(draft.rivals.order_by("-updated_at", "-pk")[MAX_RIVALS:], updated_at)


def normalised(source: str) -> str:
    """A form sends CRLF where a script sends LF, and the two must not look like different texts."""
    return storable(source).replace("\r\n", "\n")


def _replace_text(draft: Draft, source: str, *, is_current: bool, now: datetime) -> None:
    _retire(draft.rivals.filter(source=source), now)
    if not is_current:
        require_room_for_draft(draft.user)
        keep_rival(draft, draft.source, draft.updated_at)
    elif _is_mostly_gone(draft.source, source):
        require_room_for_draft(draft.user)
        _keep_in_history(draft, draft.source, now)
    draft.source, draft.version, draft.updated_at = source, draft.version + 1, now
    draft.save()


def _is_mostly_gone(old: str, new: str) -> bool:
    before, after = ({line.strip() for line in text.splitlines()} - {""} for text in (old, new))
    return len(before - after) > max(_FEW_LINES, len(before) / 2)


def _retire(rivals: QuerySet[RivalDraft], now: datetime) -> None:
    for rival in rivals:
        _keep_in_history(rival.draft, rival.source, now)
        rival.delete()


def _keep_in_history(draft: Draft, source: str, now: datetime) -> None:
    if source.strip():
        # A text that is there already moves to the top.
        draft.history.filter(source=source).delete()
        draft.history.create(source=source, replaced_at=now)
        oldest = draft.history.order_by("-pk").values_list("pk", flat=True)[MAX_REPLACED:]
        draft.history.filter(pk__in=list(oldest)).delete()


def _saved(draft: Draft) -> SavedDraft:
    short = Case(When(LessThanOrEqual(Length("source"), _SHORT_CHARACTERS), then="source"))
    rivals = draft.rivals.order_by("-updated_at", "-pk").values_list("pk", short, "updated_at")
    return SavedDraft(draft.source, draft.version, draft.updated_at, tuple(Rival(*row) for row in rivals))
