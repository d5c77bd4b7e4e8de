"""What an author's own HTML may do, and the last cleaning of all HTML."""

import re
from collections.abc import Callable
from html import escape, unescape

import nh3

from academy.content.text import word_set

VOID_TAGS = frozenset({"br", "hr", "img", "wbr"})
AUTHOR_TAGS = VOID_TAGS | word_set(
    "a abbr b blockquote caption cite code dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 i ins "
    "kbd li mark ol p pre q s samp small span strike strong sub summary sup table tbody td tfoot th thead tr tt ul "
    "var"
)
TAG = re.compile(r"""<(?P<end>/?)(?P<name>[a-zA-Z][\w-]*+)(?P<attributes>(?:[^<>"']|"[^"]*+"|'[^']*+')*+)>""")

_MARKUP = re.compile(rf"<!--.*?(?:-->|\Z)|{TAG.pattern}|<", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s"']+))?""")
_AUTHOR_ATTRIBUTES = word_set("align alt colspan height href id lang open rowspan scope src start title width")
_OUR_ATTRIBUTES = word_set("aria-hidden aria-label checked class disabled loading role tabindex translate type")
_PAGE_ATTRIBUTES = frozenset({"id", "data-sample", "data-gap"})


def _cleaner(attributes: frozenset[str]) -> nh3.Cleaner:
    return nh3.Cleaner(
        tags={*AUTHOR_TAGS, "input", "section", "track", "video"},
        attributes={"*": set(attributes), "track": {"kind", "label", "srclang"}, "video": {"controls", "preload"}},
        url_schemes={"http", "https", "mailto"},
        link_rel=None,
    )


_FOR_PAGE = _cleaner(_AUTHOR_ATTRIBUTES | _OUR_ATTRIBUTES | _PAGE_ATTRIBUTES)
_FOR_QUOTING = _cleaner((_AUTHOR_ATTRIBUTES | _OUR_ATTRIBUTES) - _PAGE_ATTRIBUTES)


def restrict(html: str, rewrite: Callable[[str, str], str]) -> str:
    """Show unknown tags as text, and drop the attributes through which a lesson could pose as the site.

    `rewrite` receives the name and value of each attribute that is kept, and returns the value to use.
    """

    def replace(found: re.Match[str]) -> str:
        if found[0].startswith("<!--"):
            return ""
        tag = (found["name"] or "").lower()
        if tag not in AUTHOR_TAGS:
            return escape(found[0], quote=False)
        attributes = ""
        for name, value in _ATTRIBUTE.findall(found["attributes"]):
            name = "id" if (tag, name.lower()) == ("a", "name") else name.lower()
            if name in _AUTHOR_ATTRIBUTES:
                text = unescape(value[1:-1] if value.startswith(("'", '"')) else value)
                attributes += f' {name}="{escape(rewrite(name, text))}"'
        return f"<{found['end']}{tag}{attributes}>"

    return _MARKUP.sub(replace, html)


def clean(html: str) -> str:
    """Balanced HTML that can run no script."""
    return _FOR_PAGE.clean(html).strip()


def quotable(html: str) -> str:
    """Clean HTML that can stand in the same page as the original, since it repeats none of its ids."""
    return _FOR_QUOTING.clean(html).strip()


def text_of(html: str) -> str:
    """The words of clean HTML, a block to a line."""
    spaced = re.sub(r"</(?:p|li|h\d|tr|pre|div|figcaption|summary)>|<br>", "\n", re.sub(r"</t[dh]>\s*", " ", html))
    return re.sub(r"\n{2,}", "\n", unescape(TAG.sub("", spaced))).strip()
