"""PyLTI1p3, fitted to our tables. All that is signed, verified or sent to a platform goes through here."""

from typing import Any

import requests
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.contrib.django import DjangoCacheDataStorage, DjangoMessageLaunch, DjangoOIDCLogin
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.deployment import Deployment
from pylti1p3.exception import LtiException, OIDCException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector
from pylti1p3.tool_config.abstract import ToolConfAbstract

from academy.accounts.models import Platform
from academy.classroom.lms.claims import SCORE_SCOPE, Launch
from academy.site.origin import origin_of

_TIMEOUT_SECONDS = 10
_LOGIN_SECONDS = 300
# Long enough for a class that arrives together, and too short for a change of keys to lock it out.
_KEY_SET_SECONDS = 60
# The library lets the last four through when a platform's JSON is not of the shape that it expects.
FAULTS = (LtiException, OIDCException, requests.RequestException, KeyError, AttributeError, TypeError, ValueError)


def begin_login(request: HttpRequest) -> HttpResponse:
    """Send the browser back to its platform with a new state and nonce."""
    login = DjangoOIDCLogin(request, _Platforms(), launch_data_storage=_Nonces())
    login.set_launch_data_storage(_Nonces()).set_launch_data_lifetime(_LOGIN_SECONDS)
    response: HttpResponse = login.redirect(launch_url(request))
    return response


def verify_launch(request: HttpRequest) -> Launch:
    """What the platform signed. Raises one of `FAULTS` if it did not, or if the launch is old or has been used."""
    platforms = _Platforms()
    message = _Message(request, platforms, launch_data_storage=_Nonces(), requests_session=_Session())
    # `aud` finds the registration. `iat` would refuse a platform whose clock is a second ahead of ours.
    message.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp"]})
    message.set_public_key_caching(_Nonces(), _KEY_SET_SECONDS)
    claims = message.validate().get_launch_data()
    kind = {"is_teacher": message.check_teacher_access(), "is_choosing": message.is_deep_link_launch()}
    return Launch.model_validate({**claims, **kind, "platform_id": platforms.found.pk})


def launch_url(request: HttpRequest) -> str:
    return origin_of(request) + reverse("lti_launch")


def public_keys() -> dict[str, Any]:
    return {"keys": [Registration.get_jwk(key) for key in Platform.objects.values_list("public_key", flat=True)]}


def sign_link(launch: Launch, *, url: str, title: str, custom: dict[str, str]) -> str:
    """The answer to a deep-linking launch: a link with a gradebook column that is out of 100."""
    link = DeepLinkResource().set_url(url).set_title(title).set_custom_params(custom)
    link.set_lineitem(LineItem().set_score_maximum(100).set_label(title))
    answer = DeepLink(_registration(launch.platform), launch.deployment_id, {"data": launch.link_data})
    claims = {name: value for name, value in answer.get_message_jwt([link]).items() if value is not None}
    return str(answer.encode_jwt(claims))


class ScoreService(ServiceConnector):  # type: ignore[misc]
    """Sends scores to one platform. The library's own cache would mix up the tokens of schools that share an issuer."""

    def __init__(self, platform: Platform) -> None:
        super().__init__(_registration(platform), _Session())
        self.token: str | None = None

    def send(self, line_item_url: str, grade: Grade) -> None:
        AssignmentsGradesService(self, {"scope": [SCORE_SCOPE], "lineitem": line_item_url}).put_grade(grade)

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self.token

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self.token = access_token


class _Session(requests.Session):
    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        kwargs["timeout"] = _TIMEOUT_SECONDS
        return super().request(*args, **kwargs)


class _Nonces(DjangoCacheDataStorage):  # type: ignore[misc]
    def get_session_cookie_name(self) -> None:
        """The state's cookie is enough to tie a launch to its browser."""

    def check_value(self, key: str) -> bool:
        """Use the nonce up. The library would accept it again, and so a launch that is replayed."""
        return cache.delete(self._prepare_key(key))


class _Message(DjangoMessageLaunch):  # type: ignore[misc]
    def validate_state(self) -> Any:
        # Deep linking happens in the LMS's frame, where browsers keep no cookie of ours. It signs nobody in.
        return self if self.validate_jwt_format().is_deep_link_launch() else super().validate_state()

    def save_launch_data(self) -> Any:
        """Keep no copy of the learner's name and address in the cache."""
        return self


class _Platforms(ToolConfAbstract):  # type: ignore[misc]
    found: Platform

    def check_iss_has_one_client(self, iss: str) -> bool:
        return False

    def find_registration_by_params(self, iss: str, client_id: str | None, *args: Any, **kwargs: Any) -> Registration:
        # A login need not name its client.
        named = {"client_id": client_id} if client_id else {}
        platform = Platform.objects.filter(is_active=True, issuer=iss, **named).order_by("pk").first()
        if platform is None:
            raise LtiException(f"No active platform has the issuer {iss!r} and the client ID {client_id!r}.")
        self.found = platform
        return _registration(platform)

    def find_deployment_by_params(self, iss: str, deployment_id: str, *args: Any, **kwargs: Any) -> Deployment | None:
        listed = self.found.deployment_ids.replace(",", " ").split()
        return Deployment().set_deployment_id(deployment_id) if deployment_id in listed or not listed else None


def _registration(platform: Platform) -> Registration:
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_login_url(platform.auth_url)
        .set_auth_token_url(platform.token_url)
        .set_key_set_url(platform.key_set_url)
        .set_tool_private_key(platform.private_key)
        .set_tool_public_key(platform.public_key)
    )
