import pytest
from django.urls import path

from tests.access.routes import CAST, IN, KNOWN, NOT_FOUND, OPEN_TO_STRANGERS, POLICIES, SIGN_IN, all_routes

# Open to all, but they answer something else to these addresses, which name nothing or skip a step.
OTHER_REPLIES = {
    "runtime_file": {NOT_FOUND},
    "logo": {NOT_FOUND},
    "certificate": {NOT_FOUND},
    "tutor_review": {NOT_FOUND},
    "studio_version": {NOT_FOUND},
    "socialaccount_signup": {SIGN_IN},
    "account_confirm_login_code": {SIGN_IN},
    "account_logout": {SIGN_IN},
}


def outcome(response):
    if response.status_code in (403, 404):
        return str(response.status_code)
    return SIGN_IN if "/login/" in response.get("Location", "") else IN


def test_every_route_is_known_and_every_known_route_exists():
    routes = list(all_routes())
    assert [route for route in routes if route.policy is None] == [], "Say who may use it in tests/access/routes.py"
    assert set(KNOWN) - {route.name for route in routes} == set()


def test_a_new_route_is_noticed():
    [route] = all_routes([path("new/<int:pk>/", lambda request: None)])
    assert (route.template, route.policy) == ("/new/%(pk)s/", None)


@pytest.mark.parametrize("who", CAST)
def test_each_route_lets_in_only_whom_it_should(who, cast, address, visit):
    wrong = []
    for route in all_routes():
        if route.policy in (None, "raw records"):
            continue
        expected = POLICIES[route.policy][CAST.index(who)]
        replies = [visit(cast[who], "GET", address(route))]
        # Whoever is kept out must be kept out by both methods.
        if expected != IN or replies[0].status_code == 405:
            replies.append(visit(cast[who], "POST", address(route)))
        outcomes = {outcome(reply) for reply in replies if reply.status_code != 405}
        allowed = {expected} | (OTHER_REPLIES.get(route.name, set()) if expected == IN else set())
        if not outcomes or not outcomes <= allowed:
            wrong.append(f"{route.name}: expected {expected}, got {[reply.status_code for reply in replies]}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("who", CAST)
def test_raw_records_are_for_admins(who, cast, address, visit):
    routes = [route for route in all_routes() if route.policy == "raw records" and route.name != "login"]
    if who == "admin":
        lists = [route for route in routes if route.name.endswith(("index", "_changelist"))]
        assert {visit(cast[who], "GET", address(route)).status_code for route in lists} == {200}
        return
    replies = {address(route): visit(cast[who], "GET", address(route)) for route in routes if route.name != "logout"}
    assert [where for where, reply in replies.items() if outcome(reply) != SIGN_IN] == []


@pytest.mark.parametrize("who", ["visitor", "guest"])
def test_a_site_that_requires_sign_in_opens_only_the_ways_in(who, settings, cast, address, visit):
    settings.REQUIRE_SIGN_IN = True
    replies = {route.name: visit(cast[who], "GET", address(route)) for route in all_routes() if route.name != "logout"}

    assert {name for name, reply in replies.items() if outcome(reply) != SIGN_IN} == OPEN_TO_STRANGERS
