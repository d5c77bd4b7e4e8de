from django.conf import settings
from django.conf.urls.i18n import i18n_patterns
from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

urlpatterns = [
    path("admin/", admin.site.urls),
    path("", include("academy.mcp_server.urls")),
    path("lti/", include("academy.classroom.lms.urls")),
    path("", include("academy.learn.root_urls")),
    *i18n_patterns(
        path("studio/", include("academy.studio.urls")),
        path("reports/cohorts/", include("academy.classroom.cohorts.urls")),
        path("reports/people/", include("academy.classroom.people.urls")),
        path("lms/", include("academy.classroom.lms.learner_urls")),
        path("reports/", include("academy.reports.urls")),
        path("", include("academy.learn.urls")),
    ),
]

# Bookmarks, and the links of an untranslated lesson, may name a language that this site does not offer.
if _unoffered := [code for code in settings.KNOWN_LANGUAGES if code not in dict(settings.LANGUAGES)]:
    _to_default = RedirectView.as_view(url=f"/{settings.LANGUAGE_CODE}/%(rest)s", query_string=True)
    urlpatterns.append(re_path(rf"^(?:{'|'.join(_unoffered)})/(?P<rest>.*)$", _to_default))

handler400 = "academy.site.errors.bad_request"
handler500 = "academy.site.errors.server_error"
