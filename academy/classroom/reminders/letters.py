"""Invitations and reminders. A request only queues them, so that it never waits for a mail server."""

import logging
import smtplib
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.conf import settings
from django.core import mail
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import Q
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from academy.accounts import cohorts
from academy.accounts.mail import NO_MAIL_DOMAIN, opt_out_path
from academy.accounts.models import Cohort, Letter, User
from academy.classroom.reminders.behind import Behind, who_is_behind
from academy.site import ratelimit
from academy.site.origin import site_origin
from academy.site.quotas import QuotaError

logger = logging.getLogger(__name__)

LETTERS_PER_DAY = 10_000
KEPT = timedelta(days=30)
_NOTICE = timedelta(hours=24)
_PER_TURN = 100
_RETRY_AFTER, _GIVE_UP_AFTER = timedelta(minutes=10), timedelta(days=3)


@transaction.atomic
def queue_letters(cohort: Cohort, kind: Letter.Kind, instructor: User, *, now: datetime) -> int:
    """Queue an invitation to each who has not come, or a reminder to the rest, once a day. Say how many are new."""
    cohorts.lock_cohort(cohort)
    is_invitation = kind == Letter.Kind.INVITATION
    if is_invitation:
        cohorts.renew_links(cohort, now=now)
    recent = cohort.letters.filter(kind=kind, created_at__gt=now - timedelta(hours=20))
    written_to = set(recent.values_list("user", flat=True))
    users = [
        each.place.user
        for each in who_is_behind(cohort, now=now)
        if each.has_not_come == is_invitation and each.place.user_id not in written_to
    ]
    if not ratelimit.allow(f"letters:{instructor.pk}", limit=LETTERS_PER_DAY, per_seconds=86_400, cost=len(users)):
        raise QuotaError(_("An instructor can send %(most)s emails a day.") % {"most": LETTERS_PER_DAY})
    _queue(cohort, kind, ((user, f"asked {now:%Y-%m-%d %H}") for user in users), now)
    return len(users)


def queue_deadline_reminders(*, now: datetime) -> None:
    """One for each deadline that is less than a day off, to each learner who still owes work for it."""
    if not settings.EMAIL_HOST:
        return
    days = (now.date() - timedelta(days=1), now.date() + timedelta(days=2))
    near = Q(assignments__due_on__range=days) | Q(assignments__adjustments__due_on__range=days)
    for cohort in Cohort.objects.filter(near, sends_reminders=True).distinct():
        occasions = [
            (each.place.user, f"due {mark.deadline.ends_at:%Y-%m-%d %H:%M}")
            for each in who_is_behind(cohort, now=now)
            for mark in each.marks
            if mark.deadline and now < mark.deadline.ends_at <= now + _NOTICE
        ]
        _queue(cohort, Letter.Kind.REMINDER, occasions, now)


def send_letters(*, now: datetime) -> None:
    waiting = Letter.objects.filter(state=Letter.State.WAITING)
    waiting.filter(created_at__lt=now - _GIVE_UP_AFTER).update(state=Letter.State.FAILED)
    due = list(waiting.filter(send_at__lte=now).select_related("cohort", "user").order_by("send_at", "pk")[:_PER_TURN])
    if not (due and settings.EMAIL_HOST):
        return
    try:
        with mail.get_connection() as connection:
            for letter in due:
                # Putting it off first keeps another node from sending it too, and is the retry if sending fails.
                if waiting.filter(pk=letter.pk, send_at=letter.send_at).update(send_at=now + _RETRY_AFTER):
                    Letter.objects.filter(pk=letter.pk).update(state=_send(letter, connection, now), send_at=now)
    except (OSError, ValueError) as error:
        logger.warning("Cohorts' mail could not be sent through %s, and waits: %s", settings.EMAIL_HOST, error)


def forget_old_letters(*, now: datetime) -> None:
    Letter.objects.filter(created_at__lt=now - KEPT).delete()


def _queue(cohort: Cohort, kind: Letter.Kind, occasions: Iterable[tuple[User, str]], now: datetime) -> None:
    letters = (
        Letter(cohort=cohort, user=user, kind=kind, occasion=occasion, created_at=now, send_at=now)
        for user, occasion in occasions
    )
    Letter.objects.bulk_create(letters, batch_size=500, ignore_conflicts=True)


def _send(letter: Letter, connection: BaseEmailBackend, now: datetime) -> Letter.State:
    behind = next(who_is_behind(letter.cohort, now=now, only=letter.user), None)
    if not (behind and _takes_mail(letter.user)) or (letter.kind == Letter.Kind.INVITATION and not behind.has_not_come):
        return Letter.State.DROPPED
    offered = dict(settings.LANGUAGES)
    with translation.override(letter.cohort.language if letter.cohort.language in offered else settings.LANGUAGE_CODE):
        message = _message(letter, behind, now)
    message.connection = connection
    try:
        message.send()
    except smtplib.SMTPRecipientsRefused as refusal:
        # A code in the 400s means "try later".
        if any(code < 500 for code, _reply in refusal.recipients.values()):
            raise
        return Letter.State.FAILED
    return Letter.State.SENT


def _takes_mail(user: User) -> bool:
    is_real = user.is_active and not user.is_simulated and not (user.email or NO_MAIL_DOMAIN).endswith(NO_MAIL_DOMAIN)
    return is_real and user.accepts_cohort_mail


def _message(letter: Letter, behind: Behind, now: datetime) -> mail.EmailMessage:
    origin, is_invitation = site_origin(), letter.kind == Letter.Kind.INVITATION
    opt_out = origin + opt_out_path(letter.user)
    subject = _("You are invited to %(cohort)s") if is_invitation else _("Work to finish in %(cohort)s")
    context = {
        "cohort": letter.cohort,
        "behind": behind,
        "is_invitation": is_invitation,
        "url": origin + behind.path(now=now),
        "opt_out": opt_out,
    }
    return mail.EmailMessage(
        settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + subject % {"cohort": " ".join(letter.cohort.name.split())},
        render_to_string("classroom/reminders/letter.txt", context).strip(),
        to=[str(letter.user.email)],
        reply_to=[str(each.email) for each in letter.cohort.current_instructors],
        headers={"List-Unsubscribe": f"<{opt_out}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"},
    )
