"""The learner's routes that have no language prefix."""

from allauth.urls import build_provider_urlpatterns
from django.urls import include, path

from academy.learn.catalog import views as catalog
from academy.learn.catalog.sitemap import robots, sitemap
from academy.learn.lessons.media import image
from academy.learn.offline.views import service_worker

urlpatterns = [
    path("", catalog.choose_language, name="home"),
    path("sitemap.xml", sitemap, name="sitemap"),
    path("robots.txt", robots, name="robots"),
    path("service-worker.js", service_worker, name="service_worker"),
    path("media/lessons/<str:lesson_id>/<path:path>", image, name="lesson_image"),
    # A sign-in provider is told one callback address.
    path("accounts/", include(build_provider_urlpatterns())),
    path("", include("academy.learn.workbench.root_urls")),
]
