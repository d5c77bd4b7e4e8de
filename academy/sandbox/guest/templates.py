"""The scripts that only a template rehearses: see `academy/sandbox/forking.py`."""

# The interpreter's own code is compiled as it is first used. What a template has not used, every copy compiles again.
EVERYDAY_PYTHON = r"""
import ast, base64, collections, csv, dataclasses, datetime, decimal, enum, functools, hashlib, hmac, io, itertools
import json, logging, math, os, pathlib, random, re, statistics, sys, traceback, unicodedata, urllib.parse, uuid
from typing import Annotated, Literal

import jsonschema
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

for name in ("dataclasses", "contextlib", "asyncio.tasks", "anyio.streams.memory"):
    compile(ast.parse(sys.modules[name].__loader__.get_source(name)), name, "exec")

for text in ("plain text, 12", "Añadir: 1,5 €", "señal 😀"):
    words = sorted(text.strip().casefold().title().replace("a", "e").rsplit(None, 1), key=str.upper, reverse=True)
    print(f"{text!r:>20} {text[::-1]}", "%s %5.1f" % (words, 2.5), text.isdigit(), text.count("a"), text.zfill(30))
    re.compile(r"(?i)^(?P<a>\w+?)[^\d\s]{2,}(?=,)|\b(x|y)*$").sub(r"\1", unicodedata.normalize("NFKC", text))
    json.loads(json.dumps({"text": text, "n": [1e30, -0.1, 2**70]}, indent=2, sort_keys=True, ensure_ascii=False))
    base64.b64decode(base64.b64encode(hmac.digest(b"key", text.encode(), "sha256") + hashlib.sha256().digest()))
    urllib.parse.unquote(urllib.parse.quote(text)), list(csv.reader(io.StringIO(text)))

numbers = [random.Random(2**40).uniform(1, 9), 7, 2**65 // 3 % 11]
print(f"{sum(numbers):,.2f} {max(numbers):g} {10**12:_}", math.ceil(1.5), math.isclose(1, 2), statistics.mean(numbers))
print(decimal.Decimal("1.25").quantize(decimal.Decimal("0.1")) * 3, divmod(7.5, 2), uuid.uuid4(), {1, 2} ^ {2} - {3})
print(collections.Counter(itertools.chain("ab", "b")).most_common(), functools.reduce(max, zip(numbers, numbers)))
print(datetime.datetime.now(datetime.UTC) + datetime.timedelta(1), datetime.date.fromisoformat("2026-01-02"))

file = pathlib.Path("/tmp/a/b.txt")
file.parent.mkdir()
file.write_text("é")
file.with_name("c").symlink_to(file)
print(file.resolve().read_text(), file.read_bytes(), list(file.parent.glob("*")))

class Size(enum.StrEnum):
    SMALL = "small"

@dataclasses.dataclass(frozen=True)
class Place:
    name: str

class Order(BaseModel):
    model_config = ConfigDict(extra="forbid")
    code: Annotated[str, Field(min_length=1, max_length=9, pattern=r"^[A-Z]\d+$")]
    count: Annotated[int, Field(strict=True, ge=1, le=9)] = 1
    size: Size | Literal[0] | None = None
    day: datetime.date
    places: list[Place] = Field(min_length=1)
    prices: dict[str, float] = {}
    gift: bool = False

    @field_validator("code")
    @classmethod
    def known(cls, code):
        return code

order = Order(code="A1", count=2, size="small", day="2026-01-02", places=[{"name": "é"}], prices={"a": "1.5"})
jsonschema.validate(json.loads(order.model_dump_json(indent=2)), Order.model_json_schema())
try:
    Order.model_validate_json('{"code": "", "count": 0.5, "size": 1, "day": "x", "places": [], "gift": 7, "other": 1}')
except ValidationError as error:
    logging.exception("%s %s", error, error.errors())
    traceback.format_exc()
"""

# A copy pays for each page that it writes to, and a collection writes to every object that is not frozen.
BEFORE_FORKING = """
import gc, re
from _guest.bundles import BUNDLES

for bundle in BUNDLES.values():
    re.search(bundle.pattern, "")
gc.freeze()
"""
