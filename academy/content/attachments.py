"""The files that a lesson offers for download, and its videos."""

from pathlib import Path, PurePath

from academy.content.files import is_litter
from academy.content.images import IMAGE_TYPES
from academy.content.languages import known_languages
from academy.content.text import word_set

VIDEO_TYPES = {".mp4": "video/mp4", ".webm": "video/webm"}
# What a browser plays in the page. Anything else is sent as a download, so that it cannot run as part of the site.
PLAYED_TYPES = {**VIDEO_TYPES, ".vtt": "text/vtt; charset=utf-8"}

_OF_THE_EXERCISE = word_set(
    "starter.py solution.py scenarios.toml scenarios.py mutants.toml mutants.lock support wrong servers"
)


def is_attachable(name: PurePath) -> bool:
    """Whether a path inside a lesson's folder may be served. Its pages and its exercise hold the answers."""
    parts = [part.lower().rstrip(". ") for part in name.parts]
    return (
        bool(parts)
        and parts[0] not in _OF_THE_EXERCISE
        and parts[0] not in (f"{language}.md" for language in known_languages())
        and name.suffix.lower() not in IMAGE_TYPES
        and not any(map(is_litter, name.parts))
    )


def attachment_in(directory: Path, name: str) -> Path | None:
    """The file of that name. Never one outside the folder, nor a symbolic link to one that may not be served."""
    try:
        path = (directory / name).resolve()
        return path if is_attachable(path.relative_to(directory.resolve())) and path.is_file() else None
    except (OSError, RuntimeError, ValueError):
        return None


def captions_of(video: Path) -> dict[str, Path]:
    """By language. Those of `intro.mp4` are `intro.en.vtt` and `intro.es.vtt`."""
    beside = {language: video.with_suffix(f".{language}.vtt") for language in known_languages()}
    return {language: path for language, path in beside.items() if path.is_file()}
