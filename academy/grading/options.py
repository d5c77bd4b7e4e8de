"""What an author can set for a whole exercise and for each request, checked so that a mistake names its fix."""

import copy
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict, cast

from django.utils.translation import gettext_lazy as _

from academy.content.languages import worded
from academy.content.records import Words
from academy.sandbox.guest.roles import Role
from academy.sandbox.jobs import HttpOptions

_HOST = re.compile(r"[a-z0-9.-]+(:[0-9]{1,5})?")
_DOTTED_NAME = re.compile(r"\w+(\.\w+)+")
_URL = re.compile(r"https://[a-z0-9.-]+(:[0-9]{1,4})?/\S*|http://[a-z0-9.-]+:[0-9]{1,4}/\S*")


@dataclass(frozen=True)
class Setting:
    """What all the scenarios of an exercise share."""

    # None allows every step.
    role: Role | None = None
    url: str = ""
    hosts: Mapping[str, str] = field(default_factory=dict)
    # The names of the support files.
    support: tuple[str, ...] = ()


class Options(TypedDict, total=False):
    """Of one request. See docs/exercises.md."""

    capabilities: Mapping[str, Any]
    meta: Mapping[str, Any]
    path: str
    headers: Mapping[str, Any]
    token: str | Mapping[str, Any] | None
    disconnect_after: float


HTTP_OPTIONS = ("path", "headers", "token", "disconnect_after")
OPTIONS = ("capabilities", "meta", *HTTP_OPTIONS)

_KINDS: Mapping[str, tuple[Any, Words]] = {
    "capabilities": (Mapping, _("a table")),
    "meta": (Mapping, _("a table")),
    "path": (str, _("a path, such as `/shop/mcp`")),
    "headers": (Mapping, _("a table")),
    "token": (str | Mapping | None, _('a table of claims, the token in quotes, or `"{null}"` for none')),
    "disconnect_after": (int | float, _("a number of seconds")),
}


def needs_http(key: str) -> Words:
    return worded('`{key}` needs HTTP. Take it out, or set `role = "http"`.', key=key)


def merged(earlier: Options, later: Options, setting: Setting) -> Options:
    """`later` over `earlier`. Headers and `meta` are merged by name."""
    options: dict[str, Any] = dict(earlier)
    for name, value in copy.deepcopy(dict(later)).items():
        if name not in _KINDS:
            raise ValueError(
                worded("A request has no option `{name}`. Use: {names}.", name=name, names=", ".join(OPTIONS))
            )
        if name in HTTP_OPTIONS and setting.role not in (None, "http"):
            raise ValueError(needs_http(name))
        kind, description = _KINDS[name]
        if not isinstance(value, kind) or (name == "path" and not str(value).startswith("/")):
            raise ValueError(worded("`{name}` must be {type}.", name=name, type=description))
        options[name] = {**options.get(name, {}), **cast(Any, value)} if name in ("headers", "meta") else value
    return cast(Options, options)


def http_options(options: Options) -> HttpOptions | None:
    given: dict[str, Any] = {name: value for name, value in options.items() if name in HTTP_OPTIONS}
    return HttpOptions(**given) if given else None


def checked_url(url: str, role: Role) -> str:
    if url and role != "http":
        raise ValueError(needs_http("url"))
    if url and not _URL.fullmatch(url):
        raise ValueError(_("`url` must be like `http://localhost:8000/mcp` or `https://mcp.example.test/mcp`."))
    return url


def checked_hosts(targets: Mapping[str, Any], files: Collection[str]) -> dict[str, str]:
    for host, target in targets.items():
        if not _HOST.fullmatch(host) or not isinstance(target, str) or not _DOTTED_NAME.fullmatch(target):
            example = '`"api.example.test" = "weather.app"`'
            raise ValueError(
                worded(
                    "The host `{host}` is not right. Write its name in quotes, with no scheme: {example}.",
                    host=host,
                    example=example,
                )
            )
        module = target.partition(".")[0]
        if not any(name == f"{module}.py" or name.startswith(f"{module}/") for name in files):
            raise ValueError(
                worded(
                    "The host `{host}` is served by `{target}`, but there is no support/{module}.py. Add it.",
                    host=host,
                    target=target,
                    module=module,
                )
            )
    return dict(targets)
