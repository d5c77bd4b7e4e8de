"""Finds the translatable strings of each area, and keeps the area's catalogue in step with them."""

import argparse
import io
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message, pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation import to_language, to_locale
from django.utils.translation.template import templatize

from academy.site.catalogues import empty_catalogue, folders_in

ROOT = Path(__file__).resolve().parents[2]

# A file belongs to the first area that has one of these among the parts of its path, and otherwise to "pages".
_FOLDERS = {
    "studio": {"studio"},
    "reports": {"reports"},
    "classroom": {"classroom"},
    "accounts": {"accounts", "account", "allauth", "socialaccount", "cohorts", "marks", "admin"},
    "progress": {"progress", "certificates", "profile"},
    "workbench": {"workbench", "playground", "wire", "verdict"},
    "tutor": {"tutor", "tutoring"},
    "content": {"content", "authoring"},
    "grading": {"grading", "sandbox"},
    "mcp": {"mcp_server", "checkup"},
    "site": {"site", "ops"},
}
# Files of words that ship in English and Spanish. Any other language translates their English in its catalogue.
_TABLES = {"grading": "academy/grading/messages*.toml", "tutor": "academy/tutor/pitfalls.toml"}
AREAS = (*_FOLDERS, "pages")
_KEYWORDS = DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "gettext_noop": None,
    "worded": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
    "npgettext_lazy": ((1, "c"), 2, 3),
}
_PLACEHOLDER = re.compile(r"%\(\w+\)[-#0+.\d]*[a-z]|%[sd%]|\{\w*(?=[:}])|</?[a-z]+")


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


def _folder(language: str) -> Path:
    return folders_in(ROOT / "locale").get(language) or ROOT / "locale" / to_locale(language)


def _read(area: str, language: str) -> Catalog:
    path = _folder(language) / f"{area}.po"
    return pofile.read_po(io.BytesIO(path.read_bytes())) if path.is_file() else Catalog()


def _forms(strings: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return (strings,) if isinstance(strings, str) else tuple(strings or ("",))


def catalogue_of(area: str, language: str = "es") -> Catalog:
    """The strings that the area's source uses today, with whatever translations its catalogue has for them."""
    known, catalogue = _read(area, language), empty_catalogue(_folder(language))
    for path in _sources(area):
        found = extract("python", io.BytesIO(_as_python(path)), _KEYWORDS, comment_tags=("Translators:",))
        for _line, words, comments, context in found:
            old = known.get(words, context)
            catalogue.add(words, old.string if old else None, auto_comments=comments, context=context)
    for path in ROOT.glob(_TABLES[area]) if area in _TABLES else ():
        for entry in tomllib.loads(path.read_text(encoding="utf-8")).values():
            if language not in entry:
                old = known.get(entry["en"])
                catalogue.add(entry["en"], old.string if old else None)
    return catalogue


def _messages(catalogue: Catalog) -> Iterator[Message]:
    return (message for message in catalogue if message.id)


def problems_in(catalogue: Catalog) -> Iterator[str]:
    for message in _messages(catalogue):
        english, translated = _forms(message.id), _forms(message.string)
        allowed = [set(_PLACEHOLDER.findall(form)) for form in english]
        if len(translated) < (catalogue.num_plurals if message.pluralizable else 1) or not all(translated):
            yield f"untranslated: {english[0]!r}"
        elif any(set(_PLACEHOLDER.findall(form)) not in allowed for form in translated):
            yield f"placeholders differ: {english[0]!r}"


def _borrow_from_other_areas(area: str, language: str, catalogue: Catalog) -> Iterator[str]:
    """The catalogues are merged when compiled, so one English string has one translation. Yields disagreements."""
    for other in AREAS:
        for theirs in _messages(_read(other, language)) if other != area else ():
            ours = catalogue.get(theirs.id, theirs.context)
            if ours is None or not all(_forms(theirs.string)):
                continue
            if not all(_forms(ours.string)):
                ours.string = theirs.string
            elif _forms(ours.string) != _forms(theirs.string):
                yield f"{other}.po translates {ours.id!r} as {theirs.string!r}: agree, or give one a context"


def refresh(area: str, language: str) -> list[str]:
    catalogue = catalogue_of(area, language)
    disagreements = list(_borrow_from_other_areas(area, language, catalogue))
    path = _folder(language) / f"{area}.po"
    if len(catalogue) or path.exists():
        body = io.BytesIO()
        pofile.write_po(body, catalogue, width=0, no_location=True, omit_header=True)
        # Babel's own header carries dates, which would change the file at every refresh.
        header = (
            f'msgid ""\nmsgstr ""\n"Language: {to_locale(language)}\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n'
            f'"Plural-Forms: {catalogue.plural_forms}\\n"\n\n'
        )
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")
    return [*problems_in(catalogue), *disagreements]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/messages", description=__doc__)
    parser.add_argument("area", nargs="?", choices=AREAS)
    parser.add_argument("--language", default="es", type=to_language, help="Such as pt-br. A new one is started.")
    options = parser.parse_args()
    areas = [options.area] if options.area else AREAS
    problems = [f"{area}.po: {problem}" for area in areas for problem in refresh(area, options.language)]
    print("\n".join(problems) or "Every string is translated.")
    return 1 if problems else 0


if __name__ == "__main__":
    raise SystemExit(main())
