"""An OAuth authorization server for exercises, which import it as `academy_issuer`. It is for teaching only.

Name an `Issuer` as a host, and it answers discovery, registration, authorization, token, introspection and revocation
requests. Its user approves everything at once, unless `approves` is false. Access tokens are JWTs, signed with HS256.
"""

import base64
import hashlib
import json
import secrets
import time
from typing import Any
from urllib.parse import parse_qsl, unquote_plus

import httpx2
from mcp.server.auth.provider import AccessToken

Form = dict[str, str]


class _RefusedError(Exception):
    """Its arguments are an OAuth error code and its description."""


class Issuer:
    def __init__(
        self,
        url: str = "https://login.example.test",
        *,
        secret: str = "a-secret-for-exercises-and-nothing-else",
        clients: dict[str, str | None] | None = None,
        lifetime: int = 3600,
    ) -> None:
        self.url, self.secret, self.lifetime = url, secret, lifetime
        # Each registered client's secret, or None for a public client.
        self.clients = dict(clients or {})
        self.user = "ada"
        self.approves = True
        # Laid over the metadata document. None takes a member out.
        self.metadata: dict[str, Any] = {}
        # The `iss` of a redirect, if it is to be other than the true one.
        self.claims_to_be: str | None = None
        # What each token was issued for, in order: `grant_type`, `client_id`, `scope` and `resource`.
        self.grants: list[Form] = []
        self._codes: dict[str, Form] = {}
        self._refresh_tokens: dict[str, Form] = {}
        self._revoked: set[str] = set()

    def token(self, *, expires_in: float | None = None, signed_with: str | None = None, **claims: Any) -> str:
        """An access token with these claims over the usual ones. A claim of None is left out."""
        import jwt

        now = int(time.time())
        expiry = now + int(self.lifetime if expires_in is None else expires_in)
        usual = {"iss": self.url, "sub": self.user, "client_id": "academy", "scope": "", "jti": secrets.token_hex(8)}
        payload = _present(usual | {"iat": min(now, expiry), "exp": expiry} | claims)
        key = hashlib.sha256(signed_with.encode()).hexdigest() if signed_with else self.secret
        return jwt.PyJWS().encode(json.dumps(payload).encode(), key, "HS256", {"typ": "at+jwt"})

    def claims_of(self, token: str) -> dict[str, Any] | None:
        """None unless the token is this issuer's, unexpired and not revoked. Its audience is not checked."""
        import jwt

        try:
            claims = jwt.decode(token, self.secret, ["HS256"], issuer=self.url, options={"verify_aud": False})
        except jwt.InvalidTokenError:
            return None
        return None if token in self._revoked else claims

    async def verify_token(self, token: str) -> AccessToken | None:
        """Makes the issuer the `token_verifier` of a server that the exercise supplies."""
        if (claims := self.claims_of(token)) is None:
            return None
        return AccessToken(
            token=token,
            client_id=claims.get("client_id", ""),
            scopes=claims.get("scope", "").split(),
            expires_at=claims.get("exp"),
            resource=claims.get("aud"),
            subject=claims.get("sub"),
        )

    async def visit(self, url: str) -> str:
        """Open an authorization URL as the user's browser would. Returns the URL that it is sent back to."""
        async with httpx2.AsyncClient() as browser:
            response = await browser.get(url)
        if not response.is_redirect:
            raise RuntimeError(f"The sign-in page says: {response.text}")
        return response.headers["location"]

    def __call__(self, request: httpx2.Request) -> httpx2.Response:
        path = request.url.path.removeprefix(httpx2.URL(self.url).path.rstrip("/"))
        if path.startswith(("/.well-known/oauth-authorization-server", "/.well-known/openid-configuration")):
            return httpx2.Response(200, json=self._document())
        endpoints = {
            "GET /authorize": self._authorize,
            "POST /token": self._issue,
            "POST /register": self._register,
            "POST /introspect": self._introspect,
            "POST /revoke": self._revoke,
        }
        if (endpoint := endpoints.get(f"{request.method} {path}")) is None:
            return httpx2.Response(404, text="Not Found")
        try:
            return endpoint(request, dict(parse_qsl((request.content or request.url.query).decode(errors="replace"))))
        except _RefusedError as refusal:
            code, description = refusal.args
            status = 401 if code == "invalid_client" else 400
            return httpx2.Response(status, json={"error": code, "error_description": description})

    def _document(self) -> dict[str, Any]:
        base = self.url.rstrip("/")
        document = {
            "issuer": self.url,
            "authorization_endpoint": f"{base}/authorize",
            "token_endpoint": f"{base}/token",
            "registration_endpoint": f"{base}/register",
            "introspection_endpoint": f"{base}/introspect",
            "revocation_endpoint": f"{base}/revoke",
            "response_types_supported": ["code"],
            "grant_types_supported": ["authorization_code", "refresh_token", "client_credentials"],
            "token_endpoint_auth_methods_supported": ["none", "client_secret_basic", "client_secret_post"],
            "code_challenge_methods_supported": ["S256"],
            "client_id_metadata_document_supported": True,
            "authorization_response_iss_parameter_supported": True,
        }
        return _present(document | self.metadata)

    def _authorize(self, request: httpx2.Request, asked: Form) -> httpx2.Response:
        self._require_known(asked.get("client_id", ""))
        if "redirect_uri" not in asked:
            raise _RefusedError("invalid_request", "There is no redirect_uri.")
        if asked.get("response_type") != "code":
            answer = {"error": "unsupported_response_type"}
        elif asked.get("code_challenge_method") != "S256" or "code_challenge" not in asked:
            answer = {"error": "invalid_request", "error_description": "PKCE with S256 is required."}
        elif not self.approves:
            answer = {"error": "access_denied"}
        else:
            answer = {"code": secrets.token_urlsafe(16)}
            self._codes[answer["code"]] = asked | {"sub": self.user}
        parameters = _present(answer | {"state": asked.get("state"), "iss": self.claims_to_be or self.url})
        location = httpx2.URL(asked["redirect_uri"]).copy_merge_params(parameters)
        return httpx2.Response(302, headers={"location": str(location)})

    def _issue(self, request: httpx2.Request, form: Form) -> httpx2.Response:
        client_id, grant_type = self._client(request, form), form.get("grant_type", "")
        grant = self._grant(grant_type, client_id, form)
        scope, resource = grant.get("scope", ""), form.get("resource") or grant.get("resource", "")
        self.grants.append({"grant_type": grant_type, "client_id": client_id, "scope": scope, "resource": resource})
        token = self.token(sub=grant["sub"], client_id=client_id, scope=scope, aud=resource or None)
        issued = {"access_token": token, "token_type": "Bearer", "expires_in": self.lifetime, "scope": scope or None}
        if grant_type != "client_credentials":
            issued["refresh_token"] = refresh_token = secrets.token_urlsafe(16)
            self._refresh_tokens[refresh_token] = grant
        return httpx2.Response(200, json=_present(issued), headers={"cache-control": "no-store"})

    def _grant(self, grant_type: str, client_id: str, form: Form) -> Form:
        """What the user agreed to. A code or a refresh token works once."""
        if grant_type == "client_credentials":
            if not self.clients.get(client_id):
                raise _RefusedError("unauthorized_client", "Only a client with a secret may use this grant.")
            return form | {"sub": client_id}
        if grant_type == "authorization_code":
            grant = self._codes.pop(form.get("code", ""), None)
        elif grant_type == "refresh_token":
            grant = self._refresh_tokens.pop(form.get("refresh_token", ""), None)
        else:
            raise _RefusedError("unsupported_grant_type", f"There is no grant type {grant_type!r}.")
        if grant is None or grant["client_id"] != client_id:
            raise _RefusedError("invalid_grant", "It is unknown, used, or another client's.")
        if grant_type == "authorization_code":
            digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
            if base64.urlsafe_b64encode(digest).decode().rstrip("=") != grant["code_challenge"]:
                raise _RefusedError("invalid_grant", "The code_verifier does not match the code_challenge.")
            if form.get("redirect_uri", grant["redirect_uri"]) != grant["redirect_uri"]:
                raise _RefusedError("invalid_grant", "The redirect_uri is not the one that was authorized.")
        return grant

    def _register(self, request: httpx2.Request, form: Form) -> httpx2.Response:
        try:
            described = dict(json.loads(request.content))
        except (ValueError, TypeError):
            raise _RefusedError("invalid_client_metadata", "The body is not a JSON object.") from None
        client_id, is_public = secrets.token_hex(8), described.get("token_endpoint_auth_method") == "none"
        secret = self.clients[client_id] = None if is_public else secrets.token_urlsafe(16)
        return httpx2.Response(201, json=_present(described | {"client_id": client_id, "client_secret": secret}))

    def _introspect(self, request: httpx2.Request, form: Form) -> httpx2.Response:
        if any(self.clients.values()):
            self._client(request, form)
        claims = self.claims_of(form.get("token", ""))
        return httpx2.Response(200, json={"active": claims is not None, **(claims or {})})

    def _revoke(self, request: httpx2.Request, form: Form) -> httpx2.Response:
        self._revoked.add(form.get("token", ""))
        self._refresh_tokens.pop(form.get("token", ""), None)
        return httpx2.Response(200)

    def _client(self, request: httpx2.Request, form: Form) -> str:
        client_id, secret = form.get("client_id", ""), form.get("client_secret")
        scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "basic":
            try:
                client_id, secret = map(unquote_plus, base64.b64decode(credentials).decode().split(":", 1))
            except ValueError:
                raise _RefusedError("invalid_client", "The Authorization header cannot be read.") from None
        self._require_known(client_id)
        if self.clients.get(client_id) not in (None, secret):
            raise _RefusedError("invalid_client", "The client's secret is wrong.")
        return client_id

    def _require_known(self, client_id: str) -> None:
        # A URL is the address of a client's metadata document, which a real issuer would fetch.
        if client_id not in self.clients and not client_id.startswith("https://"):
            raise _RefusedError("invalid_client", f"There is no client {client_id!r}.")


def _present(members: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in members.items() if value is not None}
