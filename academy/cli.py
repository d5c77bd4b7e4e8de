"""The `academy` command: Django's own, plus whatever set-up a subcommand needs."""

import io
import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import DatabaseError

from academy.site import database

_APPS_WITH_DATA = {"academy.accounts", "academy.progress", "academy.studio", "academy.tutor"}
_OTHER_COMMANDS_WITH_DATA = {"changepassword", "clearsessions", "createsuperuser", "dumpdata", "loaddata", "runserver"}
_COMMANDS_ON_THE_SCHEMA = {"dbshell", "doctor", "makemigrations", "migrate", "shell", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "academy.site.settings")
    _print_in_utf8()
    arguments = sys.argv[1:]
    if arguments in (["--version"], ["version"]):
        print(version("mcp-academy"))
        return
    try:
        django.setup()
        if arguments and not {"-h", "--help"}.intersection(arguments):
            _prepare_for(arguments[0])
        execute_from_command_line()
    except ImproperlyConfigured as error:
        _fail(str(error))
    except DatabaseError as error:
        if "--traceback" in arguments:
            raise
        _fail(f"The database ({database.location()}) cannot be used: {error}")
    except KeyboardInterrupt:
        _fail("Interrupted. Run the command again to carry on.", status=130)


def _print_in_utf8() -> None:
    """Lessons and names hold characters that the encoding of a pipe on Windows, or of the C locale, does not."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _prepare_for(command: str) -> None:
    if command in _COMMANDS_ON_THE_SCHEMA:
        database.ensure_data_dir()
    elif command in _OTHER_COMMANDS_WITH_DATA or get_commands().get(command) in _APPS_WITH_DATA:
        database.ensure_migrated(lambda message: print(message, file=sys.stderr))


def _fail(message: str, *, status: int = 2) -> None:
    print(f"academy: {message}", file=sys.stderr)
    sys.exit(status)
