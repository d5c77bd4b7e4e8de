"""The raw records. Everyday work has its own pages under reports/."""

from typing import Any

from allauth.account.admin import EmailAddressAdmin
from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from allauth.socialaccount.admin import SocialAccountAdmin
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.forms import ModelForm, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _

from academy.accounts.deletion import delete_users
from academy.accounts.grants import LastAdminError, keep_an_admin
from academy.accounts.guests import hide_guest
from academy.accounts.models import Assignment, Cohort, Enrolment, Invitation, Membership, User
from academy.accounts.searching import by_name
from academy.accounts.submissions import once
from academy.site.forms import EditForm


def _sign_in(request: HttpRequest) -> HttpResponse:
    """Django's own form has no rate limit, so people sign in on the site's page instead."""
    hide_guest(request)
    response: HttpResponse = secure_admin_login(_already_signed_in)(request)
    return response


def _already_signed_in(request: HttpRequest) -> HttpResponse:
    return redirect("admin:index")


admin.site.login = _sign_in  # type: ignore[assignment, method-assign]
admin.site.site_header = admin.site.site_title = settings.SITE_NAME


class _RecordForm(EditForm, ModelForm):  # type: ignore[type-arg]
    pass


@method_decorator(once, name="changeform_view")
@method_decorator(once, name="delete_view")
class RecordAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Keeps the rule for forms: see docs/forms.md."""

    form = _RecordForm


class _UserForm(_RecordForm):
    def clean_is_active(self) -> bool:
        is_active: bool = self.cleaned_data["is_active"]
        if not is_active:
            try:
                keep_an_admin([self.instance.pk])
            except LastAdminError as error:
                raise ValidationError(str(error)) from None
        return is_active


@admin.register(User)
class UserAdmin(RecordAdmin):
    form = _UserForm
    list_display = ["__str__", "sorted_name", "is_guest", "is_superuser", "is_author", "is_instructor", "last_seen"]
    list_filter = ["is_guest", "is_superuser", "is_author", "is_instructor", "is_simulated", "is_active"]
    search_fields = ["email__folded", "display_name__folded"]
    ordering = ["-pk"]
    exclude = ["password", "groups", "user_permissions"]
    # Roles go through grant_role, which shuts out whoever registered the address first.
    readonly_fields = ["is_superuser", "is_staff", "is_author", "is_instructor", "is_guest", "was_guest"]
    # These change by themselves while the form is open.
    readonly_fields += ["last_login", "last_seen", "signed_up_at"]

    @admin.display(description=_("name"), ordering=by_name())
    def sorted_name(self, user: User) -> str:
        return user.display_name

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django asks this before it confirms a deletion, of one user or of many, and again before it deletes."""
        with transaction.atomic():
            keep_an_admin([user.pk for user in objs])
        return super().get_deleted_objects(objs, request)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        delete_users(queryset)

    def save_model(self, request: HttpRequest, obj: User, form: ModelForm, change: bool) -> None:  # type: ignore[type-arg]
        super().save_model(request, obj, form, change)
        if "email" in form.changed_data:
            # Otherwise the old address would go on receiving password resets.
            EmailAddress.objects.filter(user=obj).delete()


@admin.register(Cohort)
class CohortAdmin(RecordAdmin):
    list_display = ["name", "is_open", "lives_enabled", "created_at"]
    search_fields = ["name__folded"]
    autocomplete_fields = ["instructors"]
    readonly_fields = ["join_code"]


@admin.register(Enrolment)
class EnrolmentAdmin(RecordAdmin):
    list_display = ["user", "cohort", "origin", "joined_at"]
    search_fields = ["user__email", "user__display_name__folded", "cohort__name__folded"]
    raw_id_fields = ["user", "cohort"]


@admin.register(Invitation)
class InvitationAdmin(RecordAdmin):
    list_display = ["email", "cohort", "created_at"]
    search_fields = ["email", "cohort__name__folded"]
    raw_id_fields = ["user", "cohort"]


@admin.register(Assignment)
class AssignmentAdmin(RecordAdmin):
    list_display = ["course_id", "cohort", "due_on"]
    raw_id_fields = ["cohort"]


@admin.register(Membership)
class MembershipAdmin(RecordAdmin):
    list_display = ["__str__", "granted_at"]
    list_select_related = ["user", "cohort"]
    raw_id_fields = ["user", "cohort"]

    def save_model(self, request: HttpRequest, obj: Membership, form: ModelForm, change: bool) -> None:  # type: ignore[type-arg]
        super().save_model(request, obj, form, change)
        if obj.cohort and obj.cohort.is_open:
            messages.warning(request, _("This cohort is open to joining, so anyone with its code can become a member."))


# allauth's two tables that hold a way into an account. Importing their admins has registered them.
admin.site.unregister([EmailAddress, SocialAccount])


@admin.register(EmailAddress)
class GuardedEmailAddressAdmin(RecordAdmin, EmailAddressAdmin):  # type: ignore[misc]
    pass


@admin.register(SocialAccount)
class GuardedSocialAccountAdmin(RecordAdmin, SocialAccountAdmin):  # type: ignore[misc]
    pass
