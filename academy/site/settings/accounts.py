"""Users, guests, sign-in providers and mail: see docs/accounts.md."""

import re
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from academy.site import environment
from academy.site.settings.institution import SITE_NAME

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "home"

GUEST_IDLE_DAYS = environment.number("ACADEMY_GUEST_IDLE_DAYS", 90)
GUESTS_PER_HOUR = environment.number("ACADEMY_GUESTS_PER_HOUR", 3600)
# An operator's own limit may all be used at once, as by a full lecture hall.
GUESTS_AT_ONCE = environment.number("ACADEMY_GUESTS_PER_HOUR", 400)

EMAIL_BACKEND = "academy.accounts.mail.EmailBackend"
EMAIL_HOST = environment.text("ACADEMY_SMTP_HOST")
EMAIL_PORT = environment.number("ACADEMY_SMTP_PORT", 587)
EMAIL_HOST_USER = environment.text("ACADEMY_SMTP_USER")
EMAIL_HOST_PASSWORD = environment.text("ACADEMY_SMTP_PASSWORD")
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.text("ACADEMY_MAIL_FROM") or EMAIL_HOST_USER
# A name that holds a comma reads as two senders unless it is quoted.
if _sender := re.fullmatch(r'([^"<>]+?)\s*(<[^<>]+>)', DEFAULT_FROM_EMAIL):
    DEFAULT_FROM_EMAIL = f'"{_sender[1]}" {_sender[2]}'
_smtp_security = environment.text("ACADEMY_SMTP_SECURITY") or ("tls" if EMAIL_PORT == 465 else "starttls")
if _smtp_security not in ("starttls", "tls", "none"):
    raise ImproperlyConfigured(f"ACADEMY_SMTP_SECURITY must be starttls, tls or none, not {_smtp_security!r}.")
if EMAIL_HOST and "@" not in DEFAULT_FROM_EMAIL:
    raise ImproperlyConfigured("ACADEMY_SMTP_HOST needs ACADEMY_MAIL_FROM, the address that mail is sent from.")
EMAIL_USE_TLS = _smtp_security == "starttls"
EMAIL_USE_SSL = _smtp_security == "tls"

ACCOUNT_ADAPTER = "academy.accounts.adapters.AccountAdapter"
ACCOUNT_SIGNUP_FORM_CLASS = "academy.accounts.signup_form.SignupFields"
ACCOUNT_FORMS = {"add_email": "academy.accounts.forms.ChangeEmailForm"}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional" if EMAIL_HOST else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SITE_NAME}] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
# A form that is sent from an old tab signs in whom it names, and not whoever is signed in by then.
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False
ACCOUNT_USER_DISPLAY = str
# A class shares one address, so those limits are wide. What stops guessing is the limit on each account.
# None on an address is longer than a minute, so that one pupil cannot shut the others out for a lesson.
ACCOUNT_RATE_LIMITS = {
    "login": "240/m/ip",
    # allauth counts a sign-in as failed until its password has been hashed, so this must hold a class.
    "login_failed": "200/m/ip,10/5m/key",
    "signup": "240/m/ip",
    "reset_password": "120/m/ip,5/m/key",
    "reset_password_from_key": "240/m/ip",
}

SOCIALACCOUNT_ADAPTER = "academy.accounts.adapters.ProviderAdapter"
SOCIALACCOUNT_PROVIDERS: dict[str, dict[str, Any]] = {}
# Where a sign-in form may redirect to, for the Content-Security-Policy.
ACCOUNT_FORM_TARGETS: list[str] = []


def _all_or_none(*names: str) -> list[str]:
    values = [environment.text(name) for name in names]
    if any(values) and not all(values):
        raise ImproperlyConfigured(f"Set all of {', '.join(names)}, or none: {names[values.index('')]} is missing.")
    return values if all(values) else []


if _github := _all_or_none("ACADEMY_GITHUB_CLIENT_ID", "ACADEMY_GITHUB_SECRET"):
    SOCIALACCOUNT_PROVIDERS["github"] = {
        "APPS": [{"client_id": _github[0], "secret": _github[1]}],
        "SCOPE": ["user:email"],
    }
    ACCOUNT_FORM_TARGETS.append("https://github.com")

if _oidc := _all_or_none("ACADEMY_OIDC_CLIENT_ID", "ACADEMY_OIDC_SECRET", "ACADEMY_OIDC_URL"):
    _issuer = urlsplit(_oidc[2])
    if _issuer.scheme not in ("http", "https") or not _issuer.netloc:
        raise ImproperlyConfigured("ACADEMY_OIDC_URL must be the issuer's address, starting with https://.")
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {
        "APPS": [
            {
                "provider_id": "sso",
                "name": environment.text("ACADEMY_OIDC_NAME") or "OpenID Connect",
                "client_id": _oidc[0],
                "secret": _oidc[1],
                "settings": {
                    "server_url": _oidc[2].rstrip("/"),
                    "oauth_pkce_enabled": True,
                    "verified_email": environment.flag("ACADEMY_OIDC_TRUST_EMAIL"),
                },
            }
        ]
    }
    # An issuer may hand sign-in on to other hosts, which only the operator knows.
    _other_origins = environment.text("ACADEMY_OIDC_ORIGINS").replace(",", " ").split()
    ACCOUNT_FORM_TARGETS += [f"{_issuer.scheme}://{_issuer.netloc}", *_other_origins]

REQUIRE_SIGN_IN = environment.flag("ACADEMY_REQUIRE_SIGN_IN")
SIGNUP_DOMAINS = tuple(domain.lstrip("@") for domain in environment.words("ACADEMY_SIGNUP_DOMAINS"))
# Domains alone are enough, so that forgetting the other variable does not leave sign-up open.
SIGNUP = environment.text("ACADEMY_SIGNUP", "domains" if SIGNUP_DOMAINS else "open").lower()
if SIGNUP not in ("open", "domains", "sso", "closed"):
    raise ImproperlyConfigured(f"ACADEMY_SIGNUP must be open, domains, sso or closed, not {SIGNUP!r}.")
if SIGNUP == "sso" and not _oidc:
    raise ImproperlyConfigured("ACADEMY_SIGNUP=sso needs the site's own provider. Set ACADEMY_OIDC_URL and its client.")
if SIGNUP == "domains":
    if not SIGNUP_DOMAINS or not all(re.fullmatch(r"[\w-]+(\.[\w-]+)+", domain) for domain in SIGNUP_DOMAINS):
        raise ImproperlyConfigured(
            "ACADEMY_SIGNUP_DOMAINS must list whole domains, as in example.edu,mail.example.edu."
        )
    if not EMAIL_HOST and not SOCIALACCOUNT_PROVIDERS:
        raise ImproperlyConfigured("ACADEMY_SIGNUP_DOMAINS needs ACADEMY_SMTP_HOST or a provider, to verify addresses.")

ACCOUNT_APPS = [
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    *(f"allauth.socialaccount.providers.{provider}" for provider in SOCIALACCOUNT_PROVIDERS),
]
ACCOUNT_MIDDLEWARE = [
    "allauth.account.middleware.AccountMiddleware",
    "academy.accounts.submissions.StaleTabMiddleware",
    "academy.accounts.limits.LimitWritesMiddleware",
    "academy.accounts.middleware.LearnerMiddleware",
    "academy.accounts.middleware.ProviderMiddleware",
    "academy.accounts.middleware.RequireSignInMiddleware",
    "academy.accounts.senders.name_the_sender",
]
