"""A form that overwrites no change which its sender has not seen."""

import json
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _


class EditForm(forms.BaseForm):
    """A base for forms whose `initial` is what is stored: `class SettingsForm(EditForm, forms.Form)`.

    `{% form_guard form %}` sends back the values that the page showed. A field that its sender left alone takes what
    is stored by now. One that someone else has changed too gets an error, and saving again then replaces it.
    """

    def stored_values(self) -> dict[str, list[str]]:
        editable = (field for field in self if not field.field.disabled and not field.field.widget.needs_multipart_form)
        return {field.html_name: _texts(field.field.prepare_value(field.initial)) for field in editable}

    def full_clean(self) -> None:
        clashes = self._merge_unseen_changes() if self.data.get("shown") else []
        super().full_clean()
        message = _("This was changed to “%(value)s” after you opened the page. Save again to replace that.")
        for name in clashes:
            self.add_error(name, message % {"value": _in_words(self[name])})

    def _merge_unseen_changes(self) -> list[str]:
        """Put what is stored in each field that the sender left alone, and name those that both have changed."""
        shown, stored, clashes = _parsed(self.data["shown"]), self.stored_values(), []
        data = QueryDict(mutable=True)
        data.update(self.data)
        for field in self:
            name, sent = field.html_name, _texts(field.data)
            if name not in stored or name not in shown or stored[name] in (shown[name], sent):
                continue
            if sent == shown[name]:
                data.setlist(name, stored[name])
            else:
                clashes.append(field.name)
        self.data = data
        return clashes


def _texts(value: Any) -> list[str]:
    """A field's value in one shape, whether it is stored or was posted."""
    values = value if isinstance(value, list | tuple | set) else [value]
    return sorted(str(each).replace("\r\n", "\n") for each in values if each is not None and each != "")


def _in_words(field: forms.BoundField) -> str:
    labels = {str(value): str(label) for value, label in getattr(field.field, "choices", ())}
    return ", ".join(labels.get(text, text) for text in _texts(field.field.prepare_value(field.initial)))


def _parsed(text: str) -> dict[str, Any]:
    try:
        shown = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return shown if isinstance(shown, dict) else {}
