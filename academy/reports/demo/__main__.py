"""Fills the database that the environment names. `academy demo_data` runs this with a new folder as its data."""

import sys

import django


def main() -> None:
    django.setup()
    from django.core.management import call_command
    from django.utils import timezone

    from academy.accounts.models import User
    from academy.content.library import current_library
    from academy.reports.demo.programs import DemoError
    from academy.reports.demo.school import fill_school
    from academy.sandbox.shared import close_shared_pool

    learners, courses = map(int, sys.argv[1:])
    call_command("migrate", interactive=False, verbosity=0)
    if User.objects.exists():
        sys.exit("This database already has people in it. Use `academy demo_data`, which makes a new one.")
    try:
        fill_school(current_library().courses[:courses], learners, sys.stdin.read(), now=timezone.now(), say=_say)
    except DemoError as error:
        sys.exit(str(error))
    finally:
        close_shared_pool()


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
