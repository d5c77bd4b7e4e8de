"""The secret key, hosts, cookies and the Content-Security-Policy."""

from csp.constants import NONCE, NONE, SELF
from django.utils.functional import SimpleLazyObject

from academy.site import environment, secret
from academy.site.settings import accounts
from academy.site.settings.storage import DATA_DIR

# Lazy, so that a command which signs nothing needs no data folder.
SECRET_KEY = environment.text("ACADEMY_SECRET_KEY") or SimpleLazyObject(lambda: secret.key_in_folder(DATA_DIR))

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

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
        "form-action": [SELF, *getattr(accounts, "ACCOUNT_FORM_TARGETS", [])],
    },
}
