from collections.abc import Iterator

from academy.grading.case import Case


def one_at_a_time(case: Case) -> Iterator[None]:
    order = {"call": "order", "arguments": {"food": "flour"}}
    case.seed({"grocer.delays": {"flour": 2}, "llm.model.script": [{"calls": [order, order]}, {"say": "Ordered."}]})
    reply = case.invoke("chat", {"$client": "grocer.mcp"}, "Order two bags of flour.", 5)
    orders = case.probe("grocer.orders")
    yield
    reply.require("returned")
    orders.require(["flour", "flour"])
    case.expect(reply.seconds > 3.9, "together", seconds=round(reply.seconds))
