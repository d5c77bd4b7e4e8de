"""People, the cohorts that they belong to, and the links that let them in."""

from academy.accounts.models.assignments import Adjustment, Assignment
from academy.accounts.models.cohorts import Cohort, Enrolment, FormerEnrolment, Invitation, Membership
from academy.accounts.models.letters import Letter
from academy.accounts.models.links import SignInLink
from academy.accounts.models.lms import Delivery, LmsAccount, LmsActivity, LmsCourse, Platform
from academy.accounts.models.receipts import Receipt
from academy.accounts.models.tokens import AccessToken
from academy.accounts.models.users import MergedGuest, User

__all__ = [
    "AccessToken",
    "Adjustment",
    "Assignment",
    "Cohort",
    "Delivery",
    "Enrolment",
    "FormerEnrolment",
    "Invitation",
    "Letter",
    "LmsAccount",
    "LmsActivity",
    "LmsCourse",
    "Membership",
    "MergedGuest",
    "Platform",
    "Receipt",
    "SignInLink",
    "User",
]
