"""One JSON object a line, on standard error."""

from django.core.exceptions import ImproperlyConfigured

from academy.site import environment

LOG_REQUESTS = environment.flag("ACADEMY_LOG_REQUESTS")

_level = environment.text("ACADEMY_LOG_LEVEL", "INFO").upper()
if _level not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured(f"ACADEMY_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {_level!r}.")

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
