"""What a visitor may do in a course."""

from dataclasses import dataclass
from typing import Literal

from academy.accounts.models import Enrolment
from academy.accounts.roles import Visitor, has_account
from academy.content.library import Library, current_library
from academy.content.records import Course


@dataclass(frozen=True, slots=True)
class Access:
    read: bool
    # The exercises and the tutor.
    practise: bool
    # What would open the rest, or "" when nothing is locked.
    needs: Literal["", "sign-in", "membership", "assignment"] = ""


_FULL = Access(read=True, practise=True)


def library_for(user: Visitor) -> Library:
    """The courses that exist for this visitor. Costs no query on a site with no private course."""
    library = current_library()
    if user.is_authenticated and user.has_role:
        return library
    return library.opened_to(_assigned_to(user) if library.has_assigned_courses else ())


def access_to(user: Visitor, course: Course) -> Access:
    """Costs no query, unless the course is for members or is private."""
    if course.audience == "open":
        return _FULL
    if course.audience == "assigned":
        is_open = (user.is_authenticated and user.has_role) or course.id in _assigned_to(user)
        return _FULL if is_open else Access(read=False, practise=False, needs="assignment")
    if course.audience == "signed-in":
        return _FULL if has_account(user) else Access(read=course.public_text, practise=False, needs="sign-in")
    return _FULL if is_member(user) else Access(read=course.public_text, practise=False, needs="membership")


def is_member(user: Visitor) -> bool:
    """Whether members-only courses are open to the visitor. They are to all staff."""
    if not user.is_authenticated or user.is_guest:
        return False
    return user.has_role or user.holds_membership


def lives_enabled_for(user: Visitor) -> bool:
    """False when any cohort of the learner has turned lives off. The site-wide switch belongs to `progress`."""
    if not user.is_authenticated or user.is_guest:
        return True
    return not Enrolment.objects.filter(user=user, cohort__lives_enabled=False).exists()


def _assigned_to(user: Visitor) -> frozenset[str]:
    return user.assigned_course_ids if user.is_authenticated and not user.is_guest else frozenset()
