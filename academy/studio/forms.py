"""Creating and renaming."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import Assignment
from academy.content.folders import slug_of
from academy.content.front_matter import MAX_ID_LENGTH, is_id
from academy.content.languages import language_name, offered_languages
from academy.content.library import Library
from academy.content.records import Course
from academy.content.text import Text
from academy.progress.models import Answer, Attempt, Completion, Draft
from academy.site.forms import EditForm
from academy.studio.access import obstacle_to_writing
from academy.studio.creating import id_is_taken
from academy.studio.workspace import Kind, Workspace, titles_in


def _validate_id(text: str) -> None:
    if not is_id(text):
        raise ValidationError(_("Use lower-case letters, digits, hyphens and underscores."))


def courses_to_add_to(library: Library, roots: Sequence[Path]) -> list[Course]:
    """Those in folders that the studio can write in. Where it can write in none, its forms still show them all."""
    roots = [root for root in roots if not obstacle_to_writing(library, root)] or roots
    courses = (folder.course for folder, _own in library.folders() if folder.course.directory.parent in roots)
    return sorted(filter(lambda course: is_id(course.id), courses), key=lambda course: course.order)


def _title_field(language: str) -> forms.CharField:
    label = _("Title in %(language)s") % {"language": language_name(language)}
    return forms.CharField(label=label if len(offered_languages()) > 1 else _("Title"), max_length=200, required=False)


class _Titled(forms.Form):
    """A form that begins with a title for each of the site's languages."""

    def __init__(self, *args: Any, library: Library, language: str, root: Path | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        titles = {f"title_{code}": _title_field(code) for code in offered_languages()}
        self.fields = titles | self.fields
        self.order_fields(self.field_order)
        self.label_suffix = ""
        self.library = library
        if isinstance(course := self.fields.get("course"), forms.ChoiceField):
            courses = courses_to_add_to(library, [root] if root else library.roots)
            course.choices = [(each.id, each.title.to(language)) for each in courses]

    @property
    def title(self) -> Text:
        return Text(**{code: self.cleaned_data.get(f"title_{code}", "") for code in offered_languages()})


class _Creation(_Titled):
    kind: Kind

    id = forms.CharField(
        label=_("Permanent id"),
        max_length=MAX_ID_LENGTH,
        required=False,
        validators=[_validate_id],
        help_text=_("It goes in the address and can never change. Leave it empty to make one from the title."),
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )

    def clean(self) -> None:
        if not self.title and not self.errors:
            self.add_error(f"title_{offered_languages()[0]}", _("Give it a title in at least one language."))
        if self.errors:
            return
        wanted = self.cleaned_data["id"] or slugify(self.title.to("en"))[:MAX_ID_LENGTH].strip("-_")
        self.cleaned_data["id"] = wanted
        if not is_id(wanted):
            self.add_error("id", _("Use lower-case letters, digits, hyphens and underscores."))
        elif id_is_taken(self.library, self.kind, wanted) or self._is_remembered(wanted):
            self.add_error("id", _("This id is in use, or once was. Choose another."))

    def _is_remembered(self, wanted: str) -> bool:
        """People's records outlive a folder, and must not pass to a stranger that takes its id."""
        if self.kind == "course":
            return Assignment.objects.filter(course_id=wanted).exists()
        return any(model.objects.filter(lesson_id=wanted).exists() for model in (Completion, Attempt, Answer, Draft))


class NewCourseForm(_Creation):
    kind = "course"


class NewLessonForm(_Creation):
    kind = "lesson"
    field_order = ["course"]

    course = forms.ChoiceField(label=_("Course"))
    exercise = forms.BooleanField(label=_("Include an exercise"), required=False, initial=True)


class RenameForm(EditForm, _Titled):
    course = forms.ChoiceField(
        label=_("Course"), help_text=_("In another course it goes last, and is open to that course's audience.")
    )
    slug = forms.CharField(
        label=_("Folder name"),
        max_length=MAX_ID_LENGTH,
        validators=[_validate_id],
        help_text=_("Only authors see it. Links from other lessons are updated."),
    )

    def __init__(self, *args: Any, workspace: Workspace, language: str) -> None:
        initial = {f"title_{each}": workspace.title.get(each, "") for each in offered_languages()}
        initial |= {"course": workspace.draft.course_id, "slug": slug_of(workspace.home)}
        # A lesson stays within its folder of courses, since another may be another repository, or another disk.
        subject = workspace.subject
        super().__init__(*args, library=subject.library, language=language, root=subject.root(), initial=initial)
        for missing in set(offered_languages()) - workspace.pages.keys():
            del self.fields[f"title_{missing}"]
        if workspace.directory is None:
            del self.fields["slug"]
        self.sent = self.data
        # So that `changed_data` holds only what the author typed, even in a POST without `form_guard`'s fields.
        for field in self.fields.values():
            field.show_hidden_initial = True
        live = titles_in(workspace.published)
        self.drafted_titles = {f"title_{code}" for code in live if live[code] != workspace.title.get(code)}
        for code in live:
            if f"title_{code}" in self.drafted_titles & self.fields.keys():
                message = _("This is the draft's title. Applying it replaces “%(title)s”, which learners see.")
                self.fields[f"title_{code}"].help_text = message % {"title": live[code]}

    def clean(self) -> None:
        for name in self.changed_data:
            if self.cleaned_data.get(name) == "":
                self.add_error(name, _("A title cannot be empty."))

    def changed(self, name: str) -> str:
        """The value to apply, or "" to leave things as they are. Only a value that the page showed is applied."""
        value = str(self.cleaned_data.get(name, ""))
        is_drafted = name in self.drafted_titles and value == self.initial.get(name)
        was_shown = value == self.sent.get(name, "").strip()
        return value if was_shown and (name in self.changed_data or is_drafted) else ""
