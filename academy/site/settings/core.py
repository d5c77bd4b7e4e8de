"""Apps, middleware, templates, languages, static files and logs."""

from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from academy.site import environment
from academy.site.settings.accounts import ACCOUNT_APPS, ACCOUNT_MIDDLEWARE

DEBUG = environment.flag("ACADEMY_DEBUG")
ROOT_URLCONF = "academy.site.urls"
LIVES_ENABLED = environment.flag("ACADEMY_LIVES", default=True)

INSTALLED_APPS = [
    "academy.site",
    "academy.sandbox",
    "academy.grading",
    "academy.checkup",
    "academy.authoring",
    "academy.accounts",
    "academy.progress",
    "academy.tutor",
    "academy.learn",
    "academy.studio",
    "academy.reports",
    "academy.classroom",
    "academy.ops",
    *ACCOUNT_APPS,
    "whitenoise.runserver_nostatic",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "django_htmx",
    "csp",
]

MIDDLEWARE = [
    "academy.ops.health.answer_health_checks",
    "academy.ops.metrics.serve_metrics",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "academy.site.middleware.log_requests",
    "academy.site.middleware.CompressPagesMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "academy.site.requests.refuse_unreadable_requests",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    *ACCOUNT_MIDDLEWARE,
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [environment.RESOURCES / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "libraries": {"site": "academy.content.templatetags"},
            "builtins": ["academy.learn.templatetags.institution", "academy.learn.templatetags.submissions"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

TIME_ZONE = "UTC"

STATICFILES_DIRS = [environment.RESOURCES / "static"]
# `academy serve` builds the files and names their folder to its worker. Otherwise they are read from the source.
if _assets := environment.text("_ACADEMY_ASSETS"):
    STATIC_ROOT = Path(_assets)
    STATIC_URL = f"/static/{STATIC_ROOT.name}/"
    WHITENOISE_IMMUTABLE_FILE_TEST = "^/static/"
else:
    STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = not _assets
WHITENOISE_MAX_AGE = 0

LOG_REQUESTS = environment.flag("ACADEMY_LOG_REQUESTS")

_level = environment.text("ACADEMY_LOG_LEVEL", "INFO").upper()
if _level not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured(f"ACADEMY_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {_level!r}.")

# One JSON object a line, on standard error.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "academy.site.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    # Libraries stay at WARNING whatever the level: below it, they log addresses, headers and queries.
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {
        "academy": {"level": _level},
        "django": {"handlers": [], "level": "NOTSET"},
        "_granian": {"level": "ERROR"},
    },
}
