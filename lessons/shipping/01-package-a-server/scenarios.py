from collections.abc import Iterator
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement

from academy.grading.case import Case


def _setting(settings: Any, table: str, key: str) -> Any:
    members = settings.get(table) if isinstance(settings, dict) else None
    return members.get(key) if isinstance(members, dict) else None


def _requirement(case: Case, text: object, prefix: str = "") -> Requirement:
    try:
        case.expect(isinstance(text, str) and len(text) < 200, "unreadable", text=str(text)[:80])
        return Requirement(f"{prefix}{text}")
    except InvalidRequirement:
        case.fail("unreadable", text=text)


def _requirements(case: Case, listed: Any) -> list[Requirement]:
    return [_requirement(case, text) for text in listed[:20]] if isinstance(listed, list) else []


def _judge_range(case: Case, requirement: Requirement, allowed: list[str], refused: list[str]) -> None:
    for version in allowed:
        case.expect(version in requirement.specifier, "refuses", name=requirement.name, version=version)
    for version in refused:
        case.expect(version not in requirement.specifier, "allows", name=requirement.name, version=version)


def python(case: Case) -> Iterator[None]:
    reply = case.invoke("settings")
    yield
    reply.require("returned").require_match("value", {"project": {"requires-python": {"$type": "string"}}})
    wanted = _requirement(case, _setting(reply.value, "project", "requires-python"), prefix="Python ")
    _judge_range(case, wanted, ["3.11.0", "3.11.9", "3.12.0", "3.14.1", "3.99.0", "4.0.0"], ["3.10.0", "3.10.14"])


def dependencies(case: Case) -> Iterator[None]:
    reply = case.invoke("settings")
    yield
    reply.require("returned")
    listed = _requirements(case, _setting(reply.value, "project", "dependencies"))
    listed.sort(key=lambda requirement: requirement.name.lower())
    case.expect([requirement.name.lower() for requirement in listed] == ["httpx2", "mcp"], "exactly-two")
    _judge_range(case, listed[1], ["2.4.1", "2.4.2", "2.5.0", "2.99.9"], ["1.30.0", "2.4.0", "3.0.0", "3.1.0"])
    _judge_range(case, listed[0], ["2.18.0", "2.18.2", "2.19.0", "2.99.9"], ["2.17.9", "3.0.0", "3.1.0"])


def tools(case: Case) -> Iterator[None]:
    reply = case.invoke("settings")
    yield
    reply.require("returned").require_match("value", {"build-system": {"build-backend": "hatchling.build"}})
    for table, key, name in (("build-system", "requires", "hatchling"), ("dependency-groups", "dev", "pytest")):
        names = [requirement.name.lower() for requirement in _requirements(case, _setting(reply.value, table, key))]
        case.expect(name in names, "lacks", table=table, key=key, name=name)
