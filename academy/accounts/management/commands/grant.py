from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.forms import EmailField
from django.utils import timezone

from academy.accounts import links
from academy.accounts.grants import grant_role
from academy.accounts.roles import ROLES
from academy.site.origin import site_origin


class Command(BaseCommand):
    help = "Create or promote an account, and print a one-use link that sets its password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="EMAIL")
        parser.add_argument("role", choices=ROLES)
        parser.add_argument(
            "--keep-password",
            action="store_true",
            help="leave a learner's password and sessions working; for an account whose holder you are sure of",
        )
        parser.add_argument("--url", help="the site's address, for the link (default: the public one, or the server's)")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            email = EmailField(max_length=254).clean(options["email"])
        except ValidationError:
            raise CommandError(f"{options['email']!r} is not an email address.") from None
        role = options["role"]
        grant = grant_role(email, role, now=timezone.now(), keep_password=options["keep_password"])

        self.stdout.write(f"{'Created' if grant.created else 'Promoted'} {grant.user.email} as {role}.")
        if grant.locked_out:
            self.stdout.write(
                "Someone else may have registered this address, so its password and sessions have been ended. "
                "Its progress is kept."
            )
        site = (options["url"] or site_origin()).rstrip("/")
        self.stdout.write(f"Set its password with this link, which works once, for {links.LIFETIME.days} days:")
        self.stdout.write(site + links.path_of(grant.link))
