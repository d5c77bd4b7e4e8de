"""A provider is told one callback address, so these routes have no language prefix."""

from allauth.urls import build_provider_urlpatterns
from django.urls import include, path

urlpatterns = [path("accounts/", include(build_provider_urlpatterns()))]
