"""The raw records. Everyday work has its own pages under reports/."""

from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from academy.accounts.deletion import delete_users
from academy.accounts.middleware import hide_guest
from academy.accounts.models import Assignment, Cohort, Enrolment, Membership, User
from academy.accounts.searching import by_name


def _sign_in(request: HttpRequest) -> HttpResponse:
    """Django's own form has no rate limit, so people sign in on the site's page instead."""
    hide_guest(request)
    response: HttpResponse = secure_admin_login(_already_signed_in)(request)
    return response


def _already_signed_in(request: HttpRequest) -> HttpResponse:
    return redirect("admin:index")


admin.site.login = _sign_in  # type: ignore[assignment, method-assign]
admin.site.site_header = admin.site.site_title = "MCP Academy"


@admin.register(User)
class UserAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["__str__", "sorted_name", "is_guest", "is_superuser", "is_author", "is_instructor", "last_seen"]
    list_filter = ["is_guest", "is_superuser", "is_author", "is_instructor", "is_simulated", "is_active"]
    search_fields = ["email__folded", "display_name__folded"]
    ordering = ["-pk"]
    exclude = ["password", "groups", "user_permissions"]
    # Roles go through grant_role, which shuts out whoever registered the address first.
    readonly_fields = ["is_superuser", "is_staff", "is_author", "is_instructor", "is_guest", "was_guest", "last_login"]

    @admin.display(description=_("name"), ordering=by_name())
    def sorted_name(self, user: User) -> str:
        return user.display_name

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        delete_users(queryset)

    def save_model(self, request: HttpRequest, obj: User, form: ModelForm, change: bool) -> None:  # type: ignore[type-arg]
        super().save_model(request, obj, form, change)
        if "email" in form.changed_data:
            # Otherwise the old address would go on receiving password resets.
            EmailAddress.objects.filter(user=obj).delete()


@admin.register(Cohort)
class CohortAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["name", "is_open", "lives_enabled", "created_at"]
    search_fields = ["name__folded"]
    raw_id_fields = ["instructors"]
    readonly_fields = ["join_code"]


@admin.register(Enrolment)
class EnrolmentAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["user", "cohort", "origin", "joined_at"]
    search_fields = ["user__email", "user__display_name__folded", "cohort__name__folded"]
    raw_id_fields = ["user", "cohort"]


@admin.register(Assignment)
class AssignmentAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["course_id", "cohort", "due_on"]
    raw_id_fields = ["cohort"]


@admin.register(Membership)
class MembershipAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["__str__", "granted_at"]
    list_select_related = ["user", "cohort"]
    raw_id_fields = ["user", "cohort"]
