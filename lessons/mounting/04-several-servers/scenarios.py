from collections.abc import Iterator

from academy.grading.case import Case


def every_branch(case: Case) -> Iterator[None]:
    new = case.word("airport")
    names = case.each(["centre", "harbour", new], [[new], ["north", "north-east", "centre", "harbour", new]])
    stock = {name: {"Dune": 10 * place + case.number(3, 1, 9)} for place, name in enumerate(names)}
    if len(names) > 3:
        stock["north"] = {}  # A branch with no books yet still has a server.
    case.seed({"branches.stock": stock})
    replies = {name: case.call("copies", {"title": "Dune"}, path=f"/{name}/mcp") for name in names}
    yield
    for name, reply in replies.items():
        reply.require("success").require_match("body", stock[name].get("Dune", 0))


def one_parameter(case: Case) -> Iterator[None]:
    replies = [case.request("tools/list", path=f"/{name}/mcp") for name in ("centre", "harbour")]
    yield
    for reply in replies:
        reply.require("success").require_match("tools", {"copies": {"inputSchema": {"properties": {"title": {}}}}})
        names = list(reply.tools["copies"]["inputSchema"]["properties"])
        case.expect(names == ["title"], "parameters", names=", ".join(names))
