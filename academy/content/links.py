"""Relative links, which work on GitHub, turned into the site's addresses."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from academy.content.attachments import VIDEO_TYPES, captions_of, is_attachable
from academy.content.images import IMAGE_TYPES
from academy.content.languages import known_languages
from academy.content.text import word_set

GLOSSARY_FOLDER = "glossary"
FILES_URL = "/media/files/"

# From a folder to the id of the lesson that a link to it should open.
Locate = Callable[[Path], str | None]

# An id of the page around a lesson begins with one of these words. No heading may take such an id.
_PAGE_WORDS = word_set(
    "account answer ask check code completion content course draft editor exercise faq feedback fn fnref guest hint "
    "hints holder id language lesson lives main menu messages out outline pane practice problem progress prompt q "
    "question quiz report results run sample saved scenario scenarios search site slot solution source stakes "
    "standing task theme toc turn tutor why wire workbench"
)


def element_id(anchor: str) -> str:
    """GitHub's anchor, with GitHub's own prefix where the bare one could take an id from the page."""
    word = re.split(r"[-_\d]", anchor)[0]
    return f"user-content-{anchor}" if word in _PAGE_WORDS or anchor != anchor.lower() else anchor


@dataclass(frozen=True)
class Link:
    """A relative link or image, kept so that it can be checked."""

    written: str
    line: int
    # None for a link within the page.
    target: Path | None
    anchor: str
    image: bool
    # Whether the site has an address for it.
    served: bool


@dataclass
class Linker:
    # The folder that links are relative to. For a draft, it is where the lesson will be published.
    home: Path
    language: str
    lesson_id: str = ""
    locate: Locate = lambda folder: None
    links: list[Link] = field(default_factory=list)
    attachments: set[str] = field(default_factory=set)

    def address(self, written: str, line: int, *, image: bool = False) -> str:
        if not written or re.match(r"[a-zA-Z][\w+.-]*:|/", written):
            return written
        location, _, fragment = written.partition("#")
        name, anchor = unquote(location.partition("?")[0]).replace("\\", "/"), unquote(fragment)
        target = Path(os.path.normpath(self.home / name.replace("\0", ""))) if name else None
        address = self._address(target, anchor, image)
        self.links.append(Link(unquote(written), line, target, anchor, image, served=address is not None))
        return address or written

    def captions(self) -> dict[str, str]:
        """The addresses, by language, of the captions of the video that was linked last."""
        video = self.links[-1].target
        return {language: self._attach(path) for language, path in captions_of(video).items()} if video else {}

    def _attach(self, file: Path) -> str:
        name = file.relative_to(self.home).as_posix()
        self.attachments.add(name)
        return f"{FILES_URL}{self.lesson_id}/{quote(name)}"

    def _address(self, target: Path | None, anchor: str, image: bool) -> str | None:
        fragment = f"#{quote(element_id(anchor))}" if anchor else ""
        if target is None:
            return fragment or "#"
        if target.suffix.lower() in IMAGE_TYPES and target.is_relative_to(self.home) and self.lesson_id:
            return f"/media/lessons/{self.lesson_id}/{quote(target.relative_to(self.home).as_posix())}"
        if image and target.suffix.lower() not in VIDEO_TYPES:
            return None
        if self.lesson_id and is_attached(target, self.home):
            return self._attach(target) + (f"#{quote(anchor, safe='=,')}" if anchor else "")
        if image:
            return None
        folder = folder_of(target)
        if lesson_id := self.lesson_id if folder == self.home and self.lesson_id else self.locate(folder):
            return f"/{self.language}/l/{lesson_id}/{fragment}"
        if folder.name == GLOSSARY_FOLDER:
            return f"/{self.language}/glossary/" + (f"#{quote(anchor)}" if anchor else "")
        return None


def is_attached(target: Path, home: Path) -> bool:
    """Whether a link of the lesson in `home` leads to a file to download, or to a video."""
    return target.suffix not in ("", ".md") and target.is_relative_to(home) and is_attachable(target.relative_to(home))


def folder_of(target: Path) -> Path:
    """A link may name a lesson's folder, or one of its pages."""
    return target.parent if target.suffix == ".md" and target.stem in known_languages() else target
