"""Compiles the per-area .po files into the one .mo per language that Django reads, without gettext's binaries."""

import hashlib
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from django.utils.translation import to_language, to_locale

if TYPE_CHECKING:
    from babel.messages import Catalog

# Stored answers name options by ids that come from a lesson's first language, so no new one may precede these.
_FIRST_LANGUAGES = ("en", "es")


def folders_in(sources: Path) -> dict[str, Path]:
    """Each language's folder of catalogues, by its code. The folder may be named `pt_BR` or `pt-br`."""
    return {to_language(path.parent.name): path.parent for path in sorted(sources.glob("*/*.po"))}


def languages_in(sources: Path) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*_FIRST_LANGUAGES, *folders_in(sources)]))


def compiled_folder(sources: Path, cache_dir: Path) -> Path:
    """Named after the sources' content, so that releases which share a cache never read each other's words."""
    digest = hashlib.sha256()
    for path in sorted(sources.glob("*/*.po")):
        digest.update(path.parent.name.encode() + path.read_bytes())
    return cache_dir / "locale" / digest.hexdigest()[:16]


def compile_catalogues(sources: Path, destination: Path) -> None:
    for language, folder in folders_in(sources).items():
        target = destination / to_locale(language) / "LC_MESSAGES" / "django.mo"
        if not target.is_file():
            _compile(folder, target)


def empty_catalogue(folder: Path) -> "Catalog":
    """A catalogue for the folder's language, with the plural rule that its files state, or else with Babel's."""
    # Babel is slow to import, and most starts have nothing to compile.
    from babel.messages import Catalog, pofile

    catalogue = Catalog(locale=to_locale(to_language(folder.name)), fuzzy=False)
    if stating := next((path for path in sorted(folder.glob("*.po")) if b"Plural-Forms:" in path.read_bytes()), None):
        with stating.open("rb") as file:
            catalogue.mime_headers = [("Plural-Forms", pofile.read_po(file).plural_forms)]
    return catalogue


def _compile(folder: Path, target: Path) -> None:
    from babel.messages import mofile, pofile

    merged = empty_catalogue(folder)
    for path in sorted(folder.glob("*.po")):
        with path.open("rb") as file:
            for message in pofile.read_po(file, locale=merged.locale):
                forms = (message.string,) if isinstance(message.string, str) else message.string or ("",)
                if message.id and all(forms[: merged.num_plurals]) and not message.fuzzy:
                    merged[message.id] = message
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=target.parent, delete=False) as partial:
        mofile.write_mo(partial.file, merged)
    Path(partial.name).replace(target)
