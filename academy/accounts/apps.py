from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models import CharField
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "academy.accounts"
    verbose_name = _("People")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from academy.accounts.searching import Folded, add_fold_function

        CharField.register_lookup(Folded)
        connection_created.connect(add_fold_function)
