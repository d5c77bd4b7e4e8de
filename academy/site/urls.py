from django.conf.urls.i18n import i18n_patterns
from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("", include("academy.learn.root_urls")),
    *i18n_patterns(
        path("studio/", include("academy.studio.urls")),
        path("reports/cohorts/", include("academy.classroom.cohorts.urls")),
        path("reports/people/", include("academy.classroom.people.urls")),
        path("reports/", include("academy.reports.urls")),
        path("", include("academy.learn.urls")),
    ),
]
