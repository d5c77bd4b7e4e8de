"""Links and images lead somewhere, on the site and on GitHub."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from django.utils.translation import gettext_lazy as _

from academy.content.attachments import attachment_in
from academy.content.folders import Pages, slug_of
from academy.content.images import IMAGE_TYPES, image_in
from academy.content.languages import worded
from academy.content.library import Library
from academy.content.links import GLOSSARY_FOLDER, Link, folder_of, is_attached
from academy.content.records import Problem, Words


@dataclass(frozen=True)
class Place:
    """A file that holds links."""

    path: Path
    language: str
    anchors: Collection[str]
    # The folder that it is published in, which for a draft is not the one that it is in.
    home: Path


def check_links(links: Iterable[Link], place: Place, library: Library) -> Iterator[Problem]:
    for link in links:
        if message := _fault(link, place, library):
            yield Problem(place.path, link.line, message)
        elif link.target is None or link.target.is_relative_to(place.home):
            continue
        elif _leads_to_private_course(link.target, place, library):
            message = worded(
                "`{link}` is in a private course, which most readers of this page cannot open. Remove the link.",
                link=link.written,
            )
            yield Problem(place.path, link.line, message, "warning")
        elif not link.target.exists() and not _is_in_another_root(link.target, place, library):
            message = worded(
                "`{link}` is not there, so this link works on the site but not on GitHub. Update it.", link=link.written
            )
            yield Problem(place.path, link.line, message, "warning")


def _fault(link: Link, place: Place, library: Library) -> Words:
    if link.target is None or folder_of(link.target) == place.home:
        return _missing_anchor(link, place.anchors)
    if link.served and is_attached(link.target, place.home):
        if attachment_in(place.home, str(link.target.relative_to(place.home))):
            return ""
        return worded("There is no file `{link}` in the lesson's folder. Add it, or mend the name.", link=link.written)
    if link.image or link.target.suffix.lower() in IMAGE_TYPES:
        if link.served and image_in(place.path.parent, str(link.target.relative_to(place.home))):
            return ""
        kinds = ", ".join(IMAGE_TYPES)
        return worded(
            "`{link}` is not an image in a lesson's own folder. Put it there, as one of: {kinds}.",
            link=link.written,
            kinds=kinds,
        )
    if not link.served and not library.hides(slug_of(folder_of(link.target))):
        return worded(
            "`{link}` is not a lesson, a course or the glossary. Mend the path, as in `../02-next/en.md`.",
            link=link.written,
        )
    if folder_of(link.target) in (root / GLOSSARY_FOLDER for root in library.roots):
        return _missing_anchor(link, [term.id for term in library.glossary(place.language)])
    lesson = library.lesson(library.locate(folder_of(link.target)) or "")
    if link.anchor and lesson and isinstance(lesson.pages, Pages):
        return _missing_anchor(link, lesson.pages.document(lesson.page(place.language).language).anchors)
    return ""


def _leads_to_private_course(target: Path, place: Place, library: Library) -> bool:
    lesson = library.listed(library.locate(folder_of(target)) or "")
    private = {course.directory for course in library.courses if course.audience == "assigned"}
    is_public_here = private.isdisjoint([place.home, place.home.parent])
    return is_public_here and lesson is not None and lesson.directory.parent in private


def _is_in_another_root(target: Path, place: Place, library: Library) -> bool:
    """A link is written as if every course stood in one folder, so one between folders cannot work on GitHub."""
    root = library.root_of(place.home)
    inner = target.relative_to(root) if target.is_relative_to(root) else None
    return inner is not None and any((other / inner).exists() for other in library.roots)


def _missing_anchor(link: Link, anchors: Collection[str]) -> Words:
    if not link.anchor or link.anchor in anchors:
        return ""
    closest = difflib.get_close_matches(link.anchor, anchors, n=3, cutoff=0)
    nearest = ", ".join(f"`#{anchor}`" for anchor in closest)
    fix = worded("The nearest are: {nearest}.", nearest=nearest) if closest else _("Remove it.")
    return worded("Nothing there has the anchor `#{anchor}`. {fix}", anchor=link.anchor, fix=fix)
