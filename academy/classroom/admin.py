"""Registering an LMS, which only an admin may do."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest
from django.template.loader import render_to_string

from academy.accounts.admin import RecordAdmin
from academy.accounts.models import LmsAccount, Platform
from academy.classroom.lms import CHOOSING
from academy.site.origin import origin_of


@admin.register(Platform)
class PlatformAdmin(RecordAdmin):
    list_display = ["name", "issuer", "client_id", "is_active"]
    formfield_overrides = {
        models.TextField: {"widget": forms.Textarea(attrs={"rows": 2})},
        models.URLField: {"assume_scheme": "https"},
    }

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        context = {"origin": origin_of(request), "choosing": CHOOSING}
        addresses = render_to_string("classroom/lms/_addresses.html", context)
        return [(None, {"description": addresses, "fields": self.get_fields(request, obj)})]


@admin.register(LmsAccount)
class LmsAccountAdmin(RecordAdmin):
    list_display = ["user", "platform", "subject", "created_at"]
    search_fields = ["user__email", "user__display_name__folded", "subject"]
    raw_id_fields = ["user"]
