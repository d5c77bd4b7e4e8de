"""What the site holds about a person, apart from their work."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.db.models import F

from academy.accounts.grants import roles_of
from academy.accounts.models import User


def export_account(user: User) -> dict[str, Any]:
    return {
        "email": user.email,
        "name": user.display_name,
        "guest": user.is_guest,
        "roles": roles_of(user),
        "member": user.holds_membership,
        "time_zone": user.time_zone,
        "daily_goal": user.daily_goal,
        "accepts_cohort_mail": user.accepts_cohort_mail,
        "created_at": user.created_at,
        "signed_up_at": user.signed_up_at,
        "last_signed_in": user.last_login,
        "last_seen": user.last_seen,
        "addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "providers": list(SocialAccount.objects.filter(user=user).values("provider", "uid", "extra_data")),
        "tokens": list(user.access_tokens.values("name", "created_at", "last_used_at", "revoked_at")),
        "cohorts": [
            {
                "name": enrolment.cohort.name,
                "origin": enrolment.origin,
                "joined_at": enrolment.joined_at,
                "student_number": enrolment.student_number,
                "listed_as": {"name": enrolment.name, "email": enrolment.email},
            }
            for enrolment in user.enrolments.select_related("cohort")
        ],
        "former_cohorts": list(
            user.former_enrolments.values("name", "email", "student_number", "left_at", cohort_name=F("cohort__name"))
        ),
        "adjustments": list(
            user.adjustments.values(
                *("due_on", "due_time", "percent", "comment", "changed_at"),
                cohort=F("assignment__cohort__name"),
                course_id=F("assignment__course_id"),
                title=F("assignment__title"),
            )
        ),
        "invitations": [
            {
                "cohort": each.cohort.name,
                "name": each.name,
                "student_number": each.student_number,
                "created_at": each.created_at,
            }
            for each in user.invitations.select_related("cohort")
        ],
        "letters": list(user.letters.values("kind", "state", "created_at", cohort_name=F("cohort__name"))),
        "lms_accounts": [
            {
                "platform": account.platform.name,
                "subject": account.subject,
                "created_at": account.created_at,
                "marks_sent": list(
                    account.deliveries.values("score", "delivered_at", course_id=F("activity__assignment__course_id"))
                ),
            }
            for account in user.lms_accounts.select_related("platform")
        ],
        "cohorts_taught": [cohort.name for cohort in user.cohorts_taught.all()],
    }
