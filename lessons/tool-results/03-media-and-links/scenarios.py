from base64 import b64encode
from collections.abc import Iterator

from academy.grading.case import Case
from academy.grading.jsonish import as_list, as_object, mentions


def _describe(case: Case, *, recorded: bool) -> Iterator[None]:
    name, photo = case.word("wren"), case.word("brown and round")
    song = case.word("a loud trill") if recorded else ""
    notes = f"Nests low, in {case.word('ivy')}."
    case.seed({"guide.birds": {name: {"photo": photo, "song": song, "notes": notes}}})
    uri = f"birds://notes/{name}"
    reply = case.call("describe_bird", {"name": name})
    followed = case.request("resources/read", {"uri": uri})
    yield
    reply.require("success")
    media = {"image": ("image/jpeg", b"\xff\xd8\xff" + photo.encode())}
    if recorded:
        media["audio"] = ("audio/mpeg", b"ID3" + song.encode())
    blocks = [as_object(block) for block in as_list(reply.result.get("content"))]
    found, wanted = sorted(str(block.get("type")) for block in blocks), sorted([*media, "resource_link", "text"])
    case.expect(found == wanted, "wrong-blocks", found=", ".join(found) or "[]", wanted=", ".join(wanted))
    by_type = {block["type"]: block for block in blocks}
    text = str(by_type["text"].get("text"))
    for kind, (label, data) in media.items():
        block, encoded = by_type[kind], b64encode(data).decode()
        case.expect(block.get("mimeType") == label, "wrong-label", kind=kind, found=block.get("mimeType"), wanted=label)
        case.expect(block.get("data") == encoded, "wrong-data", kind=kind)
        case.expect(encoded not in text, "base64-in-text")
    case.expect(mentions(text, name), "no-name", name=name)
    link = by_type["resource_link"].get("uri")
    case.expect(link == uri, "wrong-link", found=link, wanted=uri)
    case.expect(not mentions(reply.result, notes), "notes-included")
    followed.require("success").require_match("result", {"contents": [{"text": notes}]})


def recorded_bird(case: Case) -> Iterator[None]:
    yield from _describe(case, recorded=True)


def silent_bird(case: Case) -> Iterator[None]:
    yield from _describe(case, recorded=False)
