"""The claims of a verified launch that this site uses, and the ticket that carries them to the next page."""

from contextlib import suppress
from datetime import timedelta
from typing import Annotated, Any, Final

from django.core import signing
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from pydantic import AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from academy.accounts.models import LmsCourse, Platform, User
from academy.accounts.models.lms import ID_LENGTH, URL_LENGTH
from academy.progress.storage import storable

SCORE_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
TICKET_LIFE = timedelta(minutes=30)

_CORE = "https://purl.imsglobal.org/spec/lti/claim/"
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
_LEARNER_ROLES = {"Learner", "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"}


def _text(longest: int) -> BeforeValidator:
    """Words for people to read are cut to fit, and never stop a launch."""
    return BeforeValidator(lambda value: storable(str(value or "")).strip()[:longest])


def _email(value: object) -> str:
    with suppress(ValidationError):
        validate_email(email := User.objects.normalize_email(str(value)))
        return email if len(email) < ID_LENGTH else ""
    return ""


_Id = Annotated[str, Field(min_length=1, max_length=ID_LENGTH)]
_Url = Annotated[
    str, Field(max_length=URL_LENGTH, pattern=r"^(https?://\S+)?$"), BeforeValidator(lambda url: url or "")
]


class Launch(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    platform_id: int
    is_teacher: bool
    # Deep linking: a teacher is choosing what a new link will open.
    is_choosing: bool
    subject: _Id = Field(validation_alias="sub")
    name: Annotated[str, _text(150)] = ""
    email: Annotated[str, BeforeValidator(_email)] = ""
    student_number: Annotated[str, _text(64)] = Field("", validation_alias=AliasPath(f"{_CORE}lis", "person_sourcedid"))
    roles: list[str] = Field(validation_alias=f"{_CORE}roles")

    deployment_id: _Id = Field(validation_alias=f"{_CORE}deployment_id")
    context_id: _Id = Field(validation_alias=AliasPath(f"{_CORE}context", "id"))
    context_title: Annotated[str, _text(150)] = Field("", validation_alias=AliasPath(f"{_CORE}context", "title"))

    # Of a link that is opened. The last two are what deep linking gave it, and an LMS's teacher can edit them.
    link_id: str = Field("", max_length=ID_LENGTH, validation_alias=AliasPath(f"{_CORE}resource_link", "id"))
    line_item_url: _Url = Field("", validation_alias=AliasPath(_GRADES, "lineitem"))
    scopes: list[str] = Field([], validation_alias=AliasPath(_GRADES, "scope"))
    assignment_id: Annotated[str, _text(18)] = Field("", validation_alias=AliasPath(f"{_CORE}custom", "assignment"))
    course_id: Annotated[str, _text(100)] = Field("", validation_alias=AliasPath(f"{_CORE}custom", "course"))

    # Of deep linking.
    return_url: str = Field(
        "", pattern=r"^(https?://\S+)?$", validation_alias=AliasPath(_LINKING, "deep_link_return_url")
    )
    link_data: Any = Field(None, validation_alias=AliasPath(_LINKING, "data"))

    @property
    def is_learner(self) -> bool:
        """In this course. An observer is not, nor is someone who is only a student of the school."""
        return not self.is_teacher and not _LEARNER_ROLES.isdisjoint(self.roles)

    @property
    def platform(self) -> Platform:
        return Platform.objects.get(pk=self.platform_id)

    @property
    def course_key(self) -> dict[str, Any]:
        return {"platform_id": self.platform_id, "deployment_id": self.deployment_id, "context_id": self.context_id}

    def lms_course(self) -> LmsCourse | None:
        return LmsCourse.objects.filter(**self.course_key).select_related("cohort", "platform").first()

    def ticket(self) -> str:
        return signing.dumps(self.model_dump(exclude_defaults=True), salt=__name__, compress=True)


def launch_in(ticket: str) -> Launch | None:
    """None if the ticket is not ours, has expired, or is from a platform that has since been switched off."""
    try:
        fields = signing.loads(ticket, salt=__name__, max_age=TICKET_LIFE)
    except signing.BadSignature:
        return None
    launch = Launch.model_construct(**fields)
    return launch if Platform.objects.filter(pk=launch.platform_id, is_active=True).exists() else None
