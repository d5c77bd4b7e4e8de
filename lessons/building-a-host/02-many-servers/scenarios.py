import re
from collections.abc import Iterator

from academy.grading.case import Case

LONG = "preheat_the_oven_and_wait_until_it_has_reached_the_temperature_in_"


def _use_every_tool(case: Case, servers: dict[str, list[str]], first_name: str) -> Iterator[None]:
    """The model picks each tool by its description, so a tool may have any name."""
    listed, script, expected, clients = {}, [], [], {}
    for which, (label, names) in zip(("first", "second"), servers.items(), strict=False):
        clients[label] = {"$client": f"gadgets.{which}"}
        listed[which] = [{"name": name, "description": f"Job {which} {n}."} for n, name in enumerate(names)]
        script += [{"call": [tool["description"]], "arguments": {"level": 2}} for tool in listed[which]]
        expected += [[which, name, {"level": 2}] for name in names]
    case.seed({"gadgets.tools": listed, "llm.model.script": [{"calls": script}, {"say": "Done."}]})
    reply = case.invoke("chat", clients, "Try everything.")
    seen, calls = case.probe("llm.model.seen"), case.probe("gadgets.calls")
    yield
    reply.require("returned")
    seen.require_match([{"tools": [{"name": {"$type": "string"}}] * len(expected)}, {}])
    offered = [tool["name"] for tool in seen.value[0]["tools"]]
    for name in offered:
        case.expect(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name), "bad-name", name=name)
        case.expect(offered.count(name) == 1, "same-name", name=name)
    seen.require_match([{"tools": {"$contains": {"name": first_name, "description": "Job first 0."}}}, {}])
    calls.require(expected)


def odd_names(case: Case) -> Iterator[None]:
    label, name, offered = case.each(
        ("my oven", "timer.set", "my_oven__timer_set"),
        [
            ("Oven-2", "list__All", "Oven-2__list__All"),
            ("baño", "fan..on", "ba_o__fan__on"),
            ("oven", LONG, f"oven__{LONG}"[:64]),
        ],
    )
    yield from _use_every_tool(case, {label: [name]}, offered)


def clashes(case: Case) -> Iterator[None]:
    servers, offered = case.each(
        ({"oven": ["timer.set", "timer_set"]}, "oven__timer_set"),
        [
            ({"oven": [f"{LONG}{unit}" for unit in "abcdefghijkl"]}, f"oven__{LONG}"[:64]),
            ({"my oven": ["heat", "heat_1", "heat_2"], "my.oven": ["heat", "heat_3"]}, "my_oven__heat"),
        ],
    )
    yield from _use_every_tool(case, servers, offered)
