from collections.abc import Iterator

from academy.grading.case import Case


def _photos(keys: list[tuple[str, int]]) -> dict:
    return {"archive.photos": [{"id": number, "title": title} for title, number in keys]}


def _listed(keys: list[tuple[str, int]]) -> list[dict]:
    return [{"name": title, "uri": f"photo://{number}"} for title, number in keys]


def ties(case: Case) -> Iterator[None]:
    title, count, sizes = case.each(
        ("Market", 7, [3, 3, 1]), [('Mercado: "año" 1920, a|b', 6, [3, 3]), ("Market", 0, [0])]
    )
    keys = [("avenue", 1), (title, 100), (title, 9), ("Fair", 50), (title, 20), (title, 3), ("School", 2)][:count]
    case.seed(_photos(keys))
    pages = case.pages("resources/list", most=4)
    yield
    pages.require_end().require_match("items", _listed(sorted(keys))).require_match("sizes", sizes)


def changes(case: Case) -> Iterator[None]:
    keys = [("Bridge", 5), ("Fair", 4), ("Harbour", 3), ("Market", 2), ("School", 1)]
    changed = case.each(
        keys[1:],
        [
            [*keys, ("Abbey", 6)],
            [*keys[:2], *keys[3:]],
            [*keys, ("Harbour", 9), ("Inn", 7)],
            keys[:3],
        ],
    )
    case.seed(_photos(keys))
    cursor = case.request("resources/list").keep("result.nextCursor")
    case.seed(_photos(changed))
    second = case.request("resources/list", {"cursor": cursor})
    yield
    rest = sorted(key for key in changed if key > keys[2])
    following = {"$type": "string"} if len(rest) > 3 else {"$absent": True}
    second.require("success").require_match("result", {"resources": _listed(rest[:3]), "nextCursor": following})
