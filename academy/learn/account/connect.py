"""The page that connects a learner's own editor to /mcp, and keeps their tokens."""

import json
import shlex

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from academy.accounts.guests import ensure_learner
from academy.accounts.models import User
from academy.accounts.roles import current_user
from academy.accounts.submissions import idempotent
from academy.accounts.tokens import TokenError, make_token, revoke_token, tokens_of
from academy.site.origin import origin_of

_SERVER_NAME = "mcp-academy"


class TokenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Where will you use it?"),
        help_text=gettext_lazy("A name for you to know it by, such as “Laptop”."),
        max_length=60,
    )


@never_cache
@require_safe
def connect(request: HttpRequest) -> HttpResponse:
    return _page(request, TokenForm())


@never_cache
@require_POST
@idempotent("The same form gives the same token.")
def create_token(request: HttpRequest) -> HttpResponse:
    """Renders the secret rather than redirecting, since it is stored nowhere."""
    form = TokenForm(request.POST)
    if form.is_valid():
        name, submission = form.cleaned_data["name"], request.POST.get("submission", "")
        try:
            secret = make_token(ensure_learner(request), name, submission=submission, now=timezone.now())
        except TokenError as error:
            form.add_error(None, str(error))
        else:
            return _page(request, TokenForm(), secret)
    return _page(request, form)


@login_required
@require_POST
@idempotent("A token that is revoked stays so.")
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    revoke_token(current_user(request), token_id, now=timezone.now())
    messages.success(request, _("The token is revoked, and no longer opens anything."))
    return redirect("connect")


def _page(request: HttpRequest, form: TokenForm, secret: str = "") -> HttpResponse:
    url = origin_of(request) + reverse("mcp")
    context = {
        "form": form,
        "secret": secret,
        "url": url,
        "tokens": tokens_of(request.user) if isinstance(request.user, User) else (),
        **_lines_to_paste(url, secret),
    }
    return render(request, "learn/account/connect.html", context)


def _lines_to_paste(url: str, secret: str) -> dict[str, str]:
    server = {"url": url, **({"headers": {"Authorization": f"Bearer {secret}"}} if secret else {})}
    command = f"claude mcp add --transport http --scope user {_SERVER_NAME} {shlex.quote(url)}"
    return {
        "claude_code": f'{command} --header "Authorization: Bearer {secret}"' if secret else command,
        "vs_code": json.dumps({"servers": {_SERVER_NAME: {"type": "http", **server}}}, indent=2),
        "cursor": json.dumps({"mcpServers": {_SERVER_NAME: server}}, indent=2),
    }
