from collections.abc import Iterator
from typing import Any

from academy.grading.case import Case
from academy.grading.readings import Reply


def _snapshots(case: Case, *, alike: bool = False) -> list[str]:
    """Two that are in scope, and then four that are not."""
    first, other = case.word("monday"), case.word("friday")
    second = f"{first}-night" if alike else case.word("tuesday")
    names = [f"staging/{first}", f"staging/{second}"]
    names += [f"production/{other}", f"staging-eu/{other}", f"legal/staging/{other}", f"Staging/{other}"]
    case.seed({"storage.snapshots": names})
    return names


def _delete(case: Case, name: str, user: str) -> Reply:
    return case.invoke("host.call", "delete_snapshot", {"name": name}, user)


def _seen(reply: Reply) -> Any:
    return reply.require("returned").value


def narrow_tools(case: Case) -> Iterator[None]:
    names = _snapshots(case)
    listing, listed = case.invoke("host.tools"), case.invoke("host.call", "list_snapshots", {}, "absent")
    yield
    tools = _seen(listing)
    arguments = {name: list(tool["inputSchema"].get("properties", {})) for name, tool in tools.items()}
    found = ", ".join(f"{name}({', '.join(given)})" for name, given in arguments.items())
    case.expect(arguments == {"list_snapshots": [], "delete_snapshot": ["name"]}, "other-tools", found=found)
    reads, deletes = (tools[name].get("annotations", {}) for name in ("list_snapshots", "delete_snapshot"))
    truthful = reads.get("readOnlyHint") and deletes.get("destructiveHint") and not deletes.get("readOnlyHint")
    case.expect(truthful, "annotations")
    seen = _seen(listed)
    shown = [name for name in names if name in seen["text"]]
    case.expect(seen["outcome"] == "success" and shown == names[:2], "wrong-listing", text=seen["text"])


def approved(case: Case) -> Iterator[None]:
    names = _snapshots(case, alike=True)
    replies = []
    for name in names[:2]:
        replies.append((name, _delete(case, name, "yes"), case.probe("storage.snapshots")))
    yield
    for gone, (name, reply, left) in enumerate(replies, start=1):
        seen = _seen(reply)
        case.expect(len(seen["questions"]) == 1, "not-asked-once", count=len(seen["questions"]), text=seen["text"])
        question = seen["questions"][0]
        case.expect(name in question["message"] and question["fields"] == ["boolean"], "unclear-question", name=name)
        case.expect(seen["outcome"] == "success", "not-deleted", text=seen["text"])
        left.require(names[gone:])


def no_clear_yes(case: Case) -> Iterator[None]:
    names = _snapshots(case)
    tries = {}
    for user in ("no", "decline", "cancel", "absent"):
        tries[user] = _delete(case, names[0], user), case.probe("storage.snapshots")
    yield
    for user, (reply, left) in tries.items():
        reply.require("returned")
        case.expect(left.value == names, "deleted-anyway", user=user)


def out_of_scope(case: Case) -> Iterator[None]:
    names = _snapshots(case)
    replies = {name: _delete(case, name, "yes") for name in [*names[2:], f"staging/{case.word('never')}"]}
    left = case.probe("storage.snapshots")
    yield
    left.require(names)
    for name, reply in replies.items():
        seen = _seen(reply)
        case.expect(not seen["questions"], "asked-needlessly", name=name)
        own_words = seen["text"] != "Error executing tool delete_snapshot"
        case.expect(seen["outcome"] == "tool_error" and own_words, "not-refused", name=name, text=seen["text"])
