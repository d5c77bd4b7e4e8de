"""Compiles the per-area .po files into the one .mo per language that Django reads, without gettext's binaries."""

import hashlib
import tempfile
from pathlib import Path

# Left to itself, Babel gives Spanish a third form, for millions.
PLURAL_FORMS = "nplurals=2; plural=(n != 1);"


def compiled_folder(sources: Path, cache_dir: Path) -> Path:
    """Named after the sources' content, so that releases which share a cache never read each other's words."""
    digest = hashlib.sha256()
    for path in sorted(sources.glob("*/*.po")):
        digest.update(path.parent.name.encode() + path.read_bytes())
    return cache_dir / "locale" / digest.hexdigest()[:16]


def compile_catalogues(sources: Path, destination: Path) -> None:
    for language in sorted({path.parent for path in sources.glob("*/*.po")}):
        target = destination / language.name / "LC_MESSAGES" / "django.mo"
        if not target.is_file():
            _compile(language, target)


def _compile(language: Path, target: Path) -> None:
    # Babel is slow to import, and most starts have nothing to compile.
    from babel.messages import Catalog, mofile, pofile

    merged = Catalog(locale=language.name, fuzzy=False)
    merged.mime_headers = [("Plural-Forms", PLURAL_FORMS)]
    for path in sorted(language.glob("*.po")):
        with path.open("rb") as file:
            for message in pofile.read_po(file):
                forms = (message.string,) if isinstance(message.string, str) else message.string or ("",)
                if message.id and all(forms) and not message.fuzzy:
                    merged[message.id] = message
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=target.parent, delete=False) as partial:
        mofile.write_mo(partial.file, merged)
    Path(partial.name).replace(target)
