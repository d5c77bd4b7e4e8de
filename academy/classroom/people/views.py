from django.contrib import messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from academy.accounts import grants, links
from academy.accounts.models import Enrolment, Membership, User
from academy.accounts.roles import learners, role_required
from academy.accounts.searching import by_name, matching
from academy.accounts.submissions import idempotent, once
from academy.classroom.people.forms import ROLE_NAMES, GrantForm, RoleForm, SearchForm
from academy.classroom.people.tables import people_table
from academy.reports.exports import page_or_export


@role_required("admin")
@require_safe
def people(request: HttpRequest) -> HttpResponseBase:
    return _render_people(request, GrantForm())


@role_required("admin")
@require_POST
@once
def grant(request: HttpRequest) -> HttpResponseBase:
    form = GrantForm(request.POST)
    if not form.is_valid():
        return _render_people(request, form)
    granted = grants.grant_role(**form.cleaned_data, now=timezone.now())
    if granted.locked_out:
        messages.warning(request, _("The role is granted and the old password has ended. Give them the link below."))
    else:
        messages.success(request, _("The role is granted. The link below lets them choose a password."))
    return redirect("person", granted.user.pk)


@never_cache
@role_required("admin")
@require_safe
def person(request: HttpRequest, user_id: int) -> HttpResponse:
    account = _account_or_404(user_id)
    context = {
        "person": account,
        "roles": [(role, ROLE_NAMES[role]) for role in grants.roles_of(account)],
        "form": GrantForm(initial={"email": account.email}),
        "enrolments": account.enrolments.select_related("cohort__membership"),
    }
    if link := links.usable_link(account, now=timezone.now()):
        context |= {"link": link, "link_url": links.url_of(request, link)}
    return render(request, "classroom/people/person.html", context)


@role_required("admin")
@require_POST
@once
def revoke(request: HttpRequest, user_id: int) -> HttpResponse:
    account = _account_or_404(user_id)
    form = RoleForm(request.POST)
    if not form.is_valid():
        messages.error(request, _("There is no such role."))
    elif form.cleaned_data["role"] == "admin" and account == request.user:
        messages.error(request, _("Only another admin can remove your admin role."))
    else:
        grants.revoke_role(account, form.cleaned_data["role"])
        messages.success(request, _("The role is removed."))
        _warn_of_untaught_cohorts(request, account)
    return redirect("person", user_id)


@role_required("admin")
@require_POST
@idempotent("The form says which state it wants.")
def set_membership(request: HttpRequest, user_id: int) -> HttpResponse:
    account = _account_or_404(user_id)
    if request.POST.get("member") == "yes":
        Membership.objects.get_or_create(user=account)
    else:
        Membership.objects.filter(user=account).delete()
    return redirect("person", user_id)


@role_required("admin")
@require_POST
@once
def issue_link(request: HttpRequest, user_id: int) -> HttpResponse:
    account, now = _account_or_404(user_id), timezone.now()
    link = links.usable_link(account, now=now)
    if not account.is_active:
        messages.error(request, _("This account is switched off, so no link would open it."))
    elif link and request.POST.get("link_shown", link.digest) != link.digest:
        messages.warning(request, _("Someone made this link after you opened the page, so it has not been replaced."))
    else:
        links.issue_link(account, now=now)
    return redirect("person", user_id)


def _account_or_404(user_id: int) -> User:
    return get_object_or_404(User, pk=user_id, is_guest=False)


def _warn_of_untaught_cohorts(request: HttpRequest, account: User) -> None:
    taught = account.cohorts_taught.prefetch_related("instructors")
    if names := [cohort.name for cohort in taught if not cohort.current_instructors]:
        message = ngettext(
            "%(cohorts)s has no instructor until you grant the role again, or choose another in its settings.",
            "%(cohorts)s have no instructor until you grant the role again, or choose others in their settings.",
            len(names),
        )
        messages.warning(request, message % {"cohorts": ", ".join(names)})


def _render_people(request: HttpRequest, form: GrantForm) -> HttpResponseBase:
    search = SearchForm(request.GET)
    found = _accounts(search.cleaned_data["q"], search.cleaned_data["show"]) if search.is_valid() else None
    tables = [] if found is None else [people_table(found)]
    return page_or_export(request, "classroom/people/list.html", {"form": form, "search": search}, *tables)


def _accounts(query: str, show: str) -> QuerySet[User]:
    in_member_cohort = Enrolment.objects.filter(user=OuterRef("pk"), cohort__membership__isnull=False)
    accounts = matching(User.objects.filter(is_guest=False), query).annotate(
        member=Exists(Membership.objects.filter(user=OuterRef("pk"))) | Exists(in_member_cohort)
    )
    if show == "staff":
        accounts = accounts.exclude(pk__in=learners())
    elif show == "members":
        accounts = accounts.filter(member=True)
    return accounts.order_by("-is_superuser", "-is_instructor", "-is_author", by_name(), "pk")
