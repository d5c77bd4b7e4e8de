"""The routes under reports/."""

from django.urls import include, path
from django.views.generic import RedirectView

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="cohorts"), name="reports"),
    path("cohorts/", include("academy.reports.cohorts.urls")),
    path("people/", include("academy.reports.people.urls")),
]
