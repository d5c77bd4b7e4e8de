"""The import's two forms: the roster itself, and how its columns are read."""

import hashlib
from dataclasses import asdict
from typing import Any

from django import forms
from django.core.validators import DomainNameValidator
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from academy.classroom.rosters.columns import Columns, Sheet
from academy.classroom.rosters.parsing import MAX_LEARNERS, Remark, Roster, roster_in
from academy.classroom.rosters.spreadsheets import UnreadableFileError, Upload, read_upload

_MAX_TEXT_KB, _MAX_FILE_KB = 500, 2000
_MAX_LINES = 10_000


class RosterForm(forms.Form):
    file = forms.FileField(
        label=_("A CSV, Excel or text file"),
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx,.xls,text/*"}),
    )
    text = forms.CharField(
        label=_("Or paste the rows"),
        required=False,
        # Blank lines at the top count towards the line that an error names.
        strip=False,
        max_length=_MAX_TEXT_KB * 1000,
        widget=forms.Textarea(attrs={"rows": 8, "spellcheck": "false", "wrap": "off"}),
    )

    def clean_file(self) -> Upload | None:
        file = self.cleaned_data["file"]
        if file is None:
            return None
        try:
            upload = read_upload(file.read()) if file.size <= _MAX_FILE_KB * 1000 else None
        except UnreadableFileError as error:
            raise forms.ValidationError(str(error)) from error
        # The text comes back in the next form, where each line ends in two characters.
        if upload is None or len(upload.text) + upload.text.count("\n") > _MAX_TEXT_KB * 1000:
            message = _("This file is over %(size)s KB. Keep only the name and email columns, or split it.")
            raise forms.ValidationError(message, params={"size": _MAX_TEXT_KB if upload else _MAX_FILE_KB})
        return upload

    def clean(self) -> None:
        if not self.errors and sum(bool(line.strip(",;\t ")) for line in self.upload.text.splitlines()) > _MAX_LINES:
            message = _("A roster holds at most %(most)s learners. Split this one.")
            raise forms.ValidationError(message, params={"most": MAX_LEARNERS})

    @property
    def upload(self) -> Upload:
        return self.cleaned_data["file"] or Upload(self.cleaned_data["text"])


def _column_field(label: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, required=False, coerce=int, empty_value=None)


class ColumnsForm(forms.Form):
    """Which column is which. What a request does not say is guessed."""

    prefix = "column"

    email = _column_field(_("Email"))
    name = _column_field(_("Name"))
    surname = _column_field(_("Surname, if it is apart"))
    second_surname = _column_field(_("Second surname"))
    student_number = _column_field(_("Student number"))
    domain = forms.CharField(
        label=_("Domain for usernames"),
        help_text=_("With example.edu, the username ana becomes ana@example.edu."),
        required=False,
        max_length=100,
        widget=forms.TextInput(attrs={"autocapitalize": "none", "spellcheck": "false"}),
    )
    skip_unaddressed = forms.BooleanField(label=_("Leave out the rows that have no address"), required=False)
    # Choices outlast a corrected row, but must not pass to a roster with other columns.
    layout = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, posted: QueryDict, sheet: Sheet) -> None:
        headings = [sheet.heading(column) for column in range(sheet.width)]
        layout = hashlib.sha256(ascii(headings).encode()).hexdigest()[:16]
        guess = {name: "" if column is None else str(column) for name, column in asdict(sheet.guess).items()}
        chosen = posted.dict() if posted.get("column-layout", layout) == layout else {}
        super().__init__({f"column-{name}": value for name, value in (guess | {"layout": layout}).items()} | chosen)
        self.sheet = sheet
        choices = [("", _("None of them")), *((column, self._describe(column)) for column in range(sheet.width))]
        for field in self.fields.values():
            if isinstance(field, forms.ChoiceField):
                field.choices = choices

    def _describe(self, column: int) -> str:
        heading = self.sheet.heading(column) or _("Column %(number)s") % {"number": column + 1}
        parts = (Truncator(str(part)[:100]).chars(28) for part in (heading, self.sheet.sample.cell(column)) if part)
        return ": ".join(parts)

    def clean_domain(self) -> str:
        domain: str = self.cleaned_data["domain"].lower().removeprefix("@")
        if domain:
            DomainNameValidator()(domain)
        return domain

    def roster(self) -> Roster:
        if not self.is_valid():
            return Roster(errors=[Remark(0, str(_("Correct the choice of columns.")))])
        chosen = self.cleaned_data
        columns = Columns(**{name: chosen[name] for name in asdict(self.sheet.guess)})
        return roster_in(self.sheet, columns, domain=chosen["domain"], skip_unaddressed=chosen["skip_unaddressed"])
