"""Django's and allauth's Spanish addresses people as the site does."""

import gettext
import re
from pathlib import Path

import allauth
import django
import pytest
from babel.messages import pofile
from django.conf import settings

FORMAL = re.compile(r"\b(usted|su contraseña|su cuenta|su dirección|introduzca|asegúrese|escoja|haga)\b", re.IGNORECASE)


def test_each_replaced_message_is_still_one_of_theirs():
    folders = [Path(django.__file__).parent / "conf", Path(django.__file__).parent / "contrib/auth"]
    theirs = [
        gettext.translation("django", folder / "locale", ["es"]) for folder in [*folders, Path(allauth.__file__).parent]
    ]
    with (settings.LOCALE_SOURCES / "es/libraries.po").open("rb") as file:
        keys = [(each.id[0], 0) if each.pluralizable else each.id for each in pofile.read_po(file) if each.id]
    assert keys
    assert [key for key in keys if not any(key in catalogue._catalog for catalogue in theirs)] == []


@pytest.mark.django_db
def test_a_refused_sign_up_is_informal(client):
    page = client.post("/es/accounts/signup/", {"email": "ana", "password1": "1234", "display_name": "x" * 151}).text
    assert "Escribe una dirección de correo válida." in page
    assert not FORMAL.search(page)


def test_the_mails_are_informal(client, learner, settings, mailoutbox):
    settings.EMAIL_HOST = "mail.invalid"
    client.post("/es/accounts/password/reset/", {"email": learner.email})
    client.force_login(learner)
    client.post("/es/accounts/email/", {"email": "new@example.com", "action_add": ""})
    assert len(mailoutbox) == 2
    assert not any(FORMAL.search(mail.subject + mail.body) for mail in mailoutbox)
