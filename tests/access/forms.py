"""The forms of a page, as a browser would send them untouched."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    action: str
    fields: dict[str, str] = field(default_factory=dict)


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.current = [], None

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form" and attributes.get("method", "").lower() == "post":
            self.current = Form(attributes.get("action") or "")
            self.forms.append(self.current)
        is_sent = attributes.get("type") not in ("checkbox", "radio") or "checked" in attributes
        if tag == "input" and self.current and "name" in attributes and is_sent:
            self.current.fields[attributes["name"]] = attributes.get("value") or ""

    def handle_endtag(self, tag):
        if tag == "form":
            self.current = None


def forms_in(page):
    """Those that post, each with its inputs."""
    reader = _Reader()
    reader.feed(page)
    return reader.forms
