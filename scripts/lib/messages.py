"""Finds the translatable strings of each area, and keeps the area's Spanish catalogue in step with them."""

import argparse
import io
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message, pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation.template import templatize

from academy.site.catalogues import PLURAL_FORMS

ROOT = Path(__file__).resolve().parents[2]

# A file belongs to the first area that has one of these among the parts of its path, and otherwise to "pages".
_FOLDERS = {
    "studio": {"studio"},
    "reports": {"reports"},
    "classroom": {"classroom"},
    "accounts": {"accounts", "account", "allauth", "socialaccount", "cohorts", "admin"},
    "progress": {"progress", "profile"},
    "workbench": {"workbench", "playground", "wire", "verdict"},
    "tutor": {"tutor", "tutoring"},
    "content": {"content", "authoring"},
    "grading": {"grading", "sandbox"},
    "site": {"site", "ops"},
}
AREAS = (*_FOLDERS, "pages")
_KEYWORDS = DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
    "npgettext_lazy": ((1, "c"), 2, 3),
}
_PLACEHOLDER = re.compile(r"%\(\w+\)[-#0+.\d]*[a-z]|%[sd%]|\{\w*\}|</?[a-z]+")


def _area_of(path: Path) -> str:
    parts = path.relative_to(ROOT).with_suffix("").parts
    for names in (parts[:-1], parts[-1:]):
        for area, folders in _FOLDERS.items():
            if folders.intersection(names):
                return area
    return "pages"


def _sources(area: str) -> list[Path]:
    paths = [*ROOT.glob("academy/**/*.py"), *ROOT.glob("templates/**/*.*")]
    return sorted(path for path in paths if "migrations" not in path.parts and _area_of(path) == area)


def _as_python(path: Path) -> bytes:
    if path.suffix == ".py":
        return path.read_bytes()
    calls = templatize(path.read_text(encoding="utf-8"), origin=str(path))
    # The template's indentation is not valid Python.
    return "\n".join(line.strip() for line in calls.splitlines()).encode()


def _read(area: str) -> Catalog:
    path = ROOT / "locale" / "es" / f"{area}.po"
    return pofile.read_po(io.BytesIO(path.read_bytes())) if path.is_file() else Catalog()


def _forms(strings: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return (strings,) if isinstance(strings, str) else tuple(strings or ("",))


def catalogue_of(area: str) -> Catalog:
    """The strings that the area's source uses today, with whatever Spanish its catalogue has for them."""
    known, catalogue = _read(area), Catalog(locale="es", fuzzy=False)
    catalogue.mime_headers = [("Plural-Forms", PLURAL_FORMS)]
    for path in _sources(area):
        found = extract("python", io.BytesIO(_as_python(path)), _KEYWORDS, comment_tags=("Translators:",))
        for _line, words, comments, context in found:
            old = known.get(words, context)
            catalogue.add(words, old.string if old else None, auto_comments=comments, context=context)
    return catalogue


def _messages(catalogue: Catalog) -> Iterator[Message]:
    return (message for message in catalogue if message.id)


def problems_in(catalogue: Catalog) -> Iterator[str]:
    for message in _messages(catalogue):
        english, spanish = _forms(message.id), _forms(message.string)
        allowed = [set(_PLACEHOLDER.findall(form)) for form in english]
        if len(spanish) < len(english) or not all(spanish):
            yield f"untranslated: {english[0]!r}"
        elif any(set(_PLACEHOLDER.findall(form)) not in allowed for form in spanish):
            yield f"placeholders differ: {english[0]!r}"


def _borrow_from_other_areas(area: str, catalogue: Catalog) -> Iterator[str]:
    """The catalogues are merged when compiled, so one English string has one translation. Yields disagreements."""
    for other in AREAS:
        for theirs in _messages(_read(other)) if other != area else ():
            ours = catalogue.get(theirs.id, theirs.context)
            if ours is None or not all(_forms(theirs.string)):
                continue
            if not all(_forms(ours.string)):
                ours.string = theirs.string
            elif _forms(ours.string) != _forms(theirs.string):
                yield f"{other}.po translates {ours.id!r} as {theirs.string!r}: agree, or give one a context"


def refresh(area: str) -> list[str]:
    catalogue = catalogue_of(area)
    disagreements = list(_borrow_from_other_areas(area, catalogue))
    path = ROOT / "locale" / "es" / f"{area}.po"
    if len(catalogue) or path.exists():
        body = io.BytesIO()
        pofile.write_po(body, catalogue, width=0, no_location=True, omit_header=True)
        # Babel's own header carries dates, which would change the file at every refresh.
        header = (
            'msgid ""\nmsgstr ""\n"Language: es\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n'
            f'"Plural-Forms: {PLURAL_FORMS}\\n"\n\n'
        )
        path.write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")
    return [*problems_in(catalogue), *disagreements]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/messages", description=__doc__)
    parser.add_argument("area", nargs="?", choices=AREAS)
    chosen = parser.parse_args().area
    problems = [f"{area}.po: {problem}" for area in ([chosen] if chosen else AREAS) for problem in refresh(area)]
    print("\n".join(problems) or "Every string has its Spanish.")
    return 1 if problems else 0


if __name__ == "__main__":
    raise SystemExit(main())
