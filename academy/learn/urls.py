"""The learner's routes, each under a language prefix."""

from django.urls import include, path

from academy.learn.institution.views import privacy

urlpatterns = [
    path("", include("academy.learn.lessons.urls")),
    path("", include("academy.learn.catalog.urls")),
    path("", include("academy.learn.workbench.urls")),
    path("", include("academy.learn.tutoring.urls")),
    path("", include("academy.learn.playground.urls")),
    path("", include("academy.learn.samples.urls")),
    path("", include("academy.learn.tool_use.urls")),
    path("", include("academy.learn.profile.urls")),
    path("", include("academy.learn.cohorts.urls")),
    path("", include("academy.learn.certificates.urls")),
    path("", include("academy.learn.account.urls")),
    path("", include("academy.learn.offline.urls")),
    path("privacy/", privacy, name="privacy"),
]
