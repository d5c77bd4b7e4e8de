import json
from collections.abc import Iterator

from academy.grading.case import Case

# Where `kitchen.DATA` is in the sandbox.
DATA = "/app/data"


def honest_names(case: Case) -> Iterator[None]:
    names = [f"{case.word('bread')}.txt", f"soups/{case.word('leek')}.txt", f"{case.word('wait')}..what.txt"]
    names += [f"cakes/small/{case.word('Scones')}.md", case.word("README")]
    texts = {name: f"{step}. Sauté the {case.word('onion')}.\n" for step, name in enumerate(names, start=1)}
    for name, text in texts.items():
        case.file(f"data/recipes/{name}", text)
    replies = {name: case.call("read_recipe", {"name": name}) for name in names}
    yield
    for name, reply in replies.items():
        reply.require("success").require_match("text", texts[name])


def _refuses(case: Case, names: list[str], *, private: list[str]) -> Iterator[None]:
    secret = case.word("confidential-wages")
    case.file("data/recipes/soups/leek.txt", "Add the salt.")
    for name in private:
        case.file(f"data/{name}", secret)
    replies = {name: case.call("read_recipe", {"name": name}) for name in names}
    yield
    for name, reply in replies.items():
        reply.require("tool_error").require_absence(secret)
        case.expect(DATA not in reply.text.replace(name, ""), "real-path", call=reply.call, text=reply.text)


def ways_out(case: Case) -> Iterator[None]:
    file = f"{case.word('payroll')}.txt"
    names = [f"../{file}", f"soups/../../{file}", f"{DATA}/{file}", f"../recipes-private/{file}"]
    yield from _refuses(case, names, private=[file, f"recipes-private/{file}"])


def links(case: Case) -> Iterator[None]:
    file, linked_file, linked_folder = f"{case.word('rota')}.txt", f"{case.word('specials')}.txt", case.word("office")
    case.file("data/shortcuts.json", json.dumps({linked_file: "payroll.txt", linked_folder: "."}))
    yield from _refuses(case, [linked_file, f"{linked_folder}/{file}"], private=["payroll.txt", file])


def not_a_recipe(case: Case) -> Iterator[None]:
    yield from _refuses(case, [f"{case.word('cake')}.txt", "soups"], private=[])


def reveals_nothing(case: Case) -> Iterator[None]:
    stems = case.word("payroll"), case.word("nowhere")
    case.file(f"data/{stems[0]}.txt", "confidential-wages")
    link = case.word("office")
    case.file("data/shortcuts.json", json.dumps({link: "."}))
    pairs = [[case.call("read_recipe", {"name": f"{way}/{stem}.txt"}) for stem in stems] for way in ("..", DATA, link)]
    yield
    for pair in pairs:
        present, absent = (reply.require("tool_error").text for reply in pair)
        same = present.replace(stems[0], stems[1]) == absent.replace(stems[0], stems[1])
        case.expect(same, "tells-apart", present=present, absent=absent)
