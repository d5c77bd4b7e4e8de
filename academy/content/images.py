"""The images in a lesson's folder."""

from pathlib import Path

from academy.content.records import Lesson

# An SVG opened by itself is a document. This keeps it from running script or loading anything.
IMAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
IMAGE_TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


def asset_path(lesson: Lesson, name: str) -> Path | None:
    """The image of that name in the lesson's folder. Never another kind of file, and never one outside it."""
    return image_in(lesson.directory, name)


def image_in(directory: Path, name: str) -> Path | None:
    try:
        path = (directory / name).resolve()
        inside = path.is_relative_to(directory.resolve())
        return path if inside and path.suffix.lower() in IMAGE_TYPES and path.is_file() else None
    except (OSError, RuntimeError, ValueError):
        return None
