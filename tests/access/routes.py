"""Who may use each route of the site. A new route fails the tests until it is listed here."""

from dataclasses import dataclass

from django.urls import get_resolver
from django.utils.regex_helper import normalize

CAST = ("visitor", "guest", "learner", "author", "instructor", "admin")
IN, SIGN_IN, FORBIDDEN, NOT_FOUND = "let in", "sent to sign in", "403", "404"

# What each of the cast gets, in that order. The instructor teaches another cohort than the one in the address.
POLICIES = {
    "everyone": (IN, IN, IN, IN, IN, IN),
    "guests and accounts": (SIGN_IN, IN, IN, IN, IN, IN),
    "whoever has saved work": (FORBIDDEN, IN, IN, IN, IN, IN),
    "accounts": (SIGN_IN, SIGN_IN, IN, IN, IN, IN),
    "authors": (SIGN_IN, SIGN_IN, FORBIDDEN, IN, FORBIDDEN, IN),
    "instructors": (SIGN_IN, SIGN_IN, FORBIDDEN, FORBIDDEN, IN, IN),
    "the cohort's instructors": (SIGN_IN, SIGN_IN, FORBIDDEN, FORBIDDEN, NOT_FOUND, IN),
    "admins": (SIGN_IN, SIGN_IN, FORBIDDEN, FORBIDDEN, FORBIDDEN, IN),
    "its owner": (NOT_FOUND,) * 6,
    "the cohort's learners": (SIGN_IN, SIGN_IN, NOT_FOUND, NOT_FOUND, NOT_FOUND, NOT_FOUND),
    "raw records": (SIGN_IN, SIGN_IN, SIGN_IN, SIGN_IN, SIGN_IN, IN),
}

# What a site that requires sign-in still answers to someone with no account.
_WAYS_IN = """
    robots service_worker manifest offline logo privacy certificate mcp
    account_login account_signup account_request_signup account_link account_inactive
    account_reset_password account_reset_password_done account_reset_password_from_key
    account_reset_password_from_key_done account_confirm_email account_email_verification_sent
    account_logout socialaccount_login_cancelled
    lti_keys lti_login lti_launch lti_choose lms_arrive cohort_mail_choice
"""
OPEN_TO_STRANGERS = set(_WAYS_IN.split())

_NAMES = {
    "everyone": """
        home sitemap robots service_worker manifest offline runtime runtime_file
        catalog course search glossary lesson lesson_link lesson_image lesson_answer mark_read report_problem lives
        lesson_file logo privacy account_request_signup
        workbench_check workbench_run workbench_job workbench_attempts workbench_solution workbench_download
        workbench_outcome place_in_queue draft draft_history
        take_hint tutor tutor_ask tutor_review tutor_stop tutor_clear
        playground playground_job playground_turn playground_download playground_checkup
        sample_job sample_run tool_use tool_use_job tool_use_turn tool_use_watch tool_use_stop
        me my_attempts my_certificates certificate review join join_cohort
        account_login account_logout account_signup account_inactive account_link account_start_fresh
        account_reset_password account_reset_password_done account_reset_password_from_key
        account_reset_password_from_key_done account_confirm_email account_email_verification_sent
        account_storage_keys connect create_token mcp
        cohort_mail_choice lms_arrive lti_login lti_launch lti_choose lti_keys
        account_confirm_login_code socialaccount_login_cancelled socialaccount_login_error socialaccount_signup
    """,
    "guests and accounts": "account_settings account_export revoke_token",
    "whoever has saved work": "review_answer practise_again",
    "accounts": """
        account_delete account_merge account_email account_change_password account_set_password account_reauthenticate
        account_request_reauthentication_code account_confirm_reauthentication_code socialaccount_connections
        answer_invitation
    """,
    "authors": """
        studio studio_new_lesson studio_new_course studio_problems studio_problem studio_course studio_lesson
        studio_rename studio_position studio_add_exercise studio_upload studio_image studio_changes studio_resolve
        studio_discard studio_history studio_version studio_add_file studio_remove_file
        studio_withdraw studio_put_back
    """,
    "instructors": "reports report_funnel report_gradebook report_stuck report_lessons report_lesson cohorts",
    "the cohort's instructors": """
        report_learner report_attempt cohort cohort_settings cohort_replace_code cohort_delete cohort_assign
        cohort_unassign cohort_import cohort_import_confirm cohort_links cohort_reset_password cohort_remove_learner
        cohort_withdraw_invitation cohort_assignment cohort_new_assignment cohort_marks cohort_mark
        cohort_forget_learner cohort_behind cohort_send_mail cohort_lms
    """,
    "admins": """
        report_regrade report_regrade_grade report_regrade_apply report_resolve_problem
        people people_grant person person_revoke person_membership person_link
    """,
    "its owner": "my_attempt my_certificate workbench_attempt draft_replaced draft_rival",
    "the cohort's learners": "leave_cohort my_marks",
}
KNOWN = {name: policy for policy, names in _NAMES.items() for name in names.split()}


@dataclass(frozen=True)
class Route:
    name: str
    # Such as "/en/l/%(lesson_id)s/".
    template: str
    parameters: tuple[str, ...]

    @property
    def policy(self):
        # Django's admin has a dozen routes for each model, all behind one door.
        return "raw records" if self.template.startswith("/admin/") else KNOWN.get(self.name)


def all_routes(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        regex = prefix + entry.pattern.regex.pattern.removeprefix("^")
        if hasattr(entry, "url_patterns"):
            yield from all_routes(entry.url_patterns, regex)
        else:
            template, parameters = normalize(regex)[0]
            yield Route(entry.name or regex, template, tuple(parameters))
