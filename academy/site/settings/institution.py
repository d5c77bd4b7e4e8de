"""What makes the site an institution's own: see docs/institution.md."""

import re
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from academy.site import environment

SITE_NAME = " ".join(environment.text("ACADEMY_SITE_NAME", "MCP Academy").split())

SITE_LOGO = Path(_logo).expanduser().resolve() if (_logo := environment.text("ACADEMY_LOGO")) else None
if SITE_LOGO and not (SITE_LOGO.suffix.lower() in (".svg", ".png", ".jpg", ".jpeg", ".webp") and SITE_LOGO.is_file()):
    raise ImproperlyConfigured(f"ACADEMY_LOGO must name an SVG, PNG, JPEG or WebP file, not {SITE_LOGO}.")

SITE_CONTACT = environment.text("ACADEMY_CONTACT").removeprefix("mailto:")
if SITE_CONTACT and not re.fullmatch(r"https?://\S+|[^\s@:<>]+@[^\s@<>]+", SITE_CONTACT):
    raise ImproperlyConfigured("ACADEMY_CONTACT must be an email address, or a page's address starting with https://.")

PRIVACY_URL = environment.text("ACADEMY_PRIVACY_URL")
if PRIVACY_URL and not re.fullmatch(r"https?://\S+", PRIVACY_URL):
    raise ImproperlyConfigured("ACADEMY_PRIVACY_URL must be a page's address, starting with https://.")

# 0 keeps accounts for good. The floor keeps a slip, such as months typed for days, from emptying the site.
ACCOUNT_IDLE_DAYS = environment.number("ACADEMY_ACCOUNT_IDLE_DAYS", 0, minimum=0)
if ACCOUNT_IDLE_DAYS and not 90 <= ACCOUNT_IDLE_DAYS <= 36_500:
    raise ImproperlyConfigured("ACADEMY_ACCOUNT_IDLE_DAYS must be from 90 to 36500, or 0 to keep idle accounts.")

METRICS_TOKEN = environment.text("ACADEMY_METRICS_TOKEN")
