"""The list of accounts."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from academy.accounts.models import User
from academy.reports import cells
from academy.reports.tables import Column, Table

_PEOPLE_PER_PAGE = 50


def people_table(accounts: QuerySet[User]) -> Table[User]:
    """Each account must be annotated with `member`."""

    def name(person: User) -> SafeString:
        link = cells.link(reverse("person", args=[person.pk]), person.name)
        return cells.noted(link, person.email or "" if person.display_name else "")

    def badges(person: User) -> SafeString:
        return format_html_join(" ", "{}", ((cells.badge(*each),) for each in _access(person)))

    columns: list[Column[User]] = [
        Column(_("Name"), lambda person: person.name, name),
        Column(_("Email"), lambda person: person.email, on_screen=False),
        Column(_("Access"), lambda person: ", ".join(word for word, _tone in _access(person)), badges),
        cells.last_seen_column(lambda person: person),
    ]
    return Table("people", _("People"), columns, accounts, _PEOPLE_PER_PAGE)


def _access(person: User) -> list[tuple[str, str]]:
    marks = [
        (not person.is_active, _("Switched off"), "danger"),
        (person.is_superuser, _("Admin"), "warning"),
        (person.is_author, _("Author"), "info"),
        (person.is_instructor, _("Instructor"), "info"),
        (vars(person)["member"], _("Member"), "accent"),
        (person.is_simulated, _("Simulated"), ""),
    ]
    return [(word, tone) for holds, word, tone in marks if holds]
