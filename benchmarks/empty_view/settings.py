"""The real settings, with one more route: the empty view that pages are compared with."""

from academy.site.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.empty_view.urls"
