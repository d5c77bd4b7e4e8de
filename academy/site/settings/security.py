"""The secret key, hosts, cookies, limits on requests and the Content-Security-Policy."""

from urllib.parse import urlsplit

from csp.constants import NONCE, NONE, SELF
from django.http.request import split_domain_port
from django.utils.functional import SimpleLazyObject

from academy.site import environment, secret
from academy.site.settings.accounts import ACCOUNT_FORM_TARGETS

# Lazy, so that a command which signs nothing needs no data folder.
SECRET_KEY = environment.text("ACADEMY_SECRET_KEY") or SimpleLazyObject(secret.stored_key)

PUBLIC_URL = environment.public_url()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += environment.text("ACADEMY_ALLOWED_HOSTS").replace(",", " ").split()
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

# granian speaks plain HTTP here, so an https address means that a proxy stands in front.
_behind_proxy = PUBLIC_URL.startswith("https://")
TRUSTED_PROXIES = environment.number("ACADEMY_PROXY_COUNT", int(_behind_proxy), minimum=0)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = _behind_proxy
# Over plain HTTP on a LAN, browsers ignore this header and complain about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if _behind_proxy else None
if _behind_proxy:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains, and preloading, would bind other sites of the school's domain. That is not ours to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# A form with files may be this large. Any other body has Django's limit, of 2.5 MB.
MAX_UPLOAD_BYTES = 10 * 1024 * 1024
# Seconds that a client may stall while it sends a request or reads a streamed reply.
CLIENT_TIMEOUT = environment.number("ACADEMY_CLIENT_TIMEOUT", 20)

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "script-src": [SELF, NONCE],
        "style-src": [SELF, NONCE],
        "img-src": [SELF, "data:"],
        "worker-src": [SELF],
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
        # Browsers apply form-action to the redirect that follows a POST, so sign-in providers are listed too.
        "form-action": [SELF, *ACCOUNT_FORM_TARGETS],
    },
}
