"""Apps, middleware, templates, languages, static files and the size of a node."""

import os

from academy.site import catalogues, environment
from academy.site.settings.accounts import ACCOUNT_APPS, ACCOUNT_MIDDLEWARE
from academy.site.settings.storage import CACHE_DIR

DEBUG = environment.flag("ACADEMY_DEBUG")
ROOT_URLCONF = "academy.site.urls"

INSTALLED_APPS = [
    "academy.site",
    "academy.sandbox",
    "academy.grading",
    "academy.authoring",
    "academy.accounts",
    "academy.progress",
    "academy.tutor",
    "academy.learn",
    "academy.studio",
    "academy.reports",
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
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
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
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español")]
LOCALE_SOURCES = environment.RESOURCES / "locale"
LOCALE_PATHS = [catalogues.compiled_folder(LOCALE_SOURCES, CACHE_DIR)]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [environment.RESOURCES / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = True
WHITENOISE_MAX_AGE = 0

SANDBOX_POOL_SIZE = environment.number("ACADEMY_SANDBOXES", max(2, min(os.cpu_count() or 2, 8)))
SANDBOX_QUEUE_LENGTH = environment.number("ACADEMY_CHECK_QUEUE", 32)
