from collections.abc import Iterator

from academy.grading.case import Case


def _key(case: Case) -> str:
    key = f"bk_{case.word('demo_7731')}"
    case.seed({"beacon._key": key})
    return key


def _require_clean_log(case: Case, key: str) -> None:
    case.expect(key not in case.log + case.output, "key-in-log")


def tool_list(case: Case) -> Iterator[None]:
    key = _key(case)
    listing = case.request("tools/list")
    yield
    listing.require("success").require_absence(key).require_match("tools", {"site_status": {"$any": True}})
    arguments = listing.tools["site_status"]["inputSchema"].get("properties", {})
    case.expect(list(arguments) == ["site"], "other-arguments", found=", ".join(arguments))


def chosen_fields(case: Case) -> Iterator[None]:
    key, site = _key(case), case.word("shop")
    public = {"up": case.each(True, [True, False]), "latency_ms": case.each(84, [case.number(84, 5, 900), 0])}
    private = {"webhook_secret": f"wh_{case.word('demo_5512')}", case.word("admin_link"): case.word("signed-link")}
    case.seed({"beacon.record": public | private})
    reply = case.call("site_status", {"site": site})
    yield
    reply.require("success").require_absence(key, *private.values())
    reply.require_match("body", {"$exactly": {"site": site, **public}})
    _require_clean_log(case, key)


def service_fails(case: Case) -> Iterator[None]:
    key, status = _key(case), case.each(503, [403, 429, 500])
    case.seed({"beacon.fails_with": status})
    reply = case.call("site_status", {"site": case.word("shop")})
    yield
    reply.require("tool_error").require_absence(key)
    _require_clean_log(case, key)
    case.expect(str(status) in case.log + case.output, "status-not-logged", status=status)


def unforeseen(case: Case) -> Iterator[None]:
    key = _key(case)
    case.seed({"beacon.garbled": True})
    reply = case.call("site_status", {"site": case.word("shop")})
    yield
    reply.require("failure").require_absence(key)
    _require_clean_log(case, key)
