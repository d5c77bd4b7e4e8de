from allauth.account.adapter import get_adapter
from allauth.account.forms import AddEmailForm
from allauth.account.models import EmailAddress
from django.contrib import messages
from django.http import HttpRequest


class ChangeEmailForm(AddEmailForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        # Asking again for the address that is waiting sends its link again. allauth would call it taken.
        if email != self.user.email and EmailAddress.objects.filter(user=self.user, email=email).exists():
            return email
        return str(super().clean_email())

    def save(self, request: HttpRequest) -> EmailAddress:
        """Keep the current address until the new one is confirmed. allauth drops an unconfirmed one at once."""
        email = self.cleaned_data["email"]
        EmailAddress.objects.filter(user=self.user).exclude(email__in=[self.user.email, email]).delete()
        address = EmailAddress.objects.add_email(request, self.user, email)
        address.send_confirmation(request)
        get_adapter().add_message(
            request, messages.INFO, "account/messages/email_confirmation_sent.txt", {"email": email}
        )
        return address
