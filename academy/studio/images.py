"""Uploaded images. What a file holds decides its type, and its name is only a suggestion."""

import re
from io import BytesIO
from itertools import count
from xml.etree import ElementTree

from django.utils.translation import gettext as _
from PIL import Image

from academy.content.text import fold
from academy.studio.drafts import editing, put
from academy.studio.errors import StudioError
from academy.studio.filenames import is_writable
from academy.studio.store import Signature
from academy.studio.workspace import Subject

MAX_IMAGE_BYTES = 2 * 1024 * 1024
_MAX_PIXELS = 16_000_000
_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "GIF": ".gif", "WEBP": ".webp"}


def add_image(subject: Subject, suggested_name: str, content: bytes, signature: Signature) -> str:
    """Add it to the draft, never in the place of another image, and return its name."""
    if len(content) > MAX_IMAGE_BYTES:
        raise StudioError(_("An image can be %(size)d MB at most. Make it smaller.") % {"size": MAX_IMAGE_BYTES >> 20})
    suffix = ".svg" if _is_svg(content) else _suffix_of_bitmap(content)
    stem = re.split(r"[/\\]", suggested_name)[-1].rsplit(".", 1)[0]
    stem = re.sub(r"[^a-z0-9]+", "-", fold(stem))[:48].strip("-")
    stem = stem if is_writable(stem + suffix) else "image"
    with editing(subject, signature) as workspace:
        taken = {name.lower(): other for name, other in workspace.files.items()}
        names = (f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}" for number in count(1))
        name = next(name for name in names if name not in taken or workspace.files.get(name) == content)
        if name not in taken:
            put(workspace, name, content, signature)
    return name


def _is_svg(content: bytes) -> bool:
    """Script in it is harmless, because images are served under a policy that forbids it."""
    try:
        text = content.decode("utf-8-sig")
        return "<!ENTITY" not in text and ElementTree.fromstring(text).tag == "{http://www.w3.org/2000/svg}svg"
    except (ValueError, ElementTree.ParseError):
        return False


def _suffix_of_bitmap(content: bytes) -> str:
    too_large = _("An image can have %(count)d million pixels at most. Make it smaller.")
    try:
        with Image.open(BytesIO(content), formats=list(_SUFFIXES)) as image:
            if image.width * image.height > _MAX_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            # A phone's photograph is a JPEG that Pillow calls MPO.
            return _SUFFIXES.get(image.format or "", ".jpg")
    except Image.DecompressionBombError as error:
        raise StudioError(too_large % {"count": _MAX_PIXELS // 1_000_000}) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise StudioError(_("This is not a whole PNG, JPEG, GIF, WebP or SVG image. Export it again.")) from error
