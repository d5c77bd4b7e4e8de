"""The learner's routes that have no language prefix."""

from allauth.urls import build_provider_urlpatterns
from django.urls import include, path

from academy.learn.catalog import views as catalog
from academy.learn.catalog.sitemap import robots, sitemap
from academy.learn.institution.views import logo
from academy.learn.lessons.media import attachment, image
from academy.learn.offline.views import service_worker
from academy.learn.workbench import runtime

urlpatterns = [
    path("", catalog.choose_language, name="home"),
    path("sitemap.xml", sitemap, name="sitemap"),
    path("robots.txt", robots, name="robots"),
    path("logo", logo, name="logo"),
    path("service-worker.js", service_worker, name="service_worker"),
    path("media/lessons/<str:lesson_id>/<path:path>", image, name="lesson_image"),
    path("media/files/<str:lesson_id>/<path:path>", attachment, name="lesson_file"),
    path("runtime/", runtime.current, name="runtime"),
    path("runtime/<str:digest>/<str:name>", runtime.file, name="runtime_file"),
    # A sign-in provider is told one callback address.
    path("accounts/", include(build_provider_urlpatterns())),
]
