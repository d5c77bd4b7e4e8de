"""The learner's routes that have no language prefix."""

from django.urls import include, path

from academy.learn.catalog import views as catalog

urlpatterns = [
    path("", catalog.choose_language, name="home"),
    path("", include("academy.learn.account.root_urls")),
]
