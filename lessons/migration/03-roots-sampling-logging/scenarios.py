from collections.abc import Iterator

from academy.grading.case import Case


def logs_each_call(case: Case) -> Iterator[None]:
    case.environment({"FERRY_NOTICES": "pier"})
    case.file("pier/fog.txt", "Fog.")
    replies = [case.call("todays_notices") for _ in range(3)]
    yield
    for reply in replies:
        reply.require("success")
    count = case.log.count("pier")
    case.expect(count >= len(replies), "logged", count=count)
