"""Stand-ins for what the SDK imports but WebAssembly has no build of."""

import hmac
import importlib.util
import sys
from collections.abc import Iterable, Iterator, Mapping
from types import ModuleType
from typing import Any, Self

from . import missing

_TAG_BYTES = 16


class InvalidTag(Exception):  # noqa: N818 (the name is cryptography's)
    pass


class HKDF:
    def __init__(self, *, info: bytes, **options: object) -> None:
        self._info = info

    def derive(self, secret: bytes) -> bytes:
        return hmac.digest(secret, self._info, "sha256")


class AESGCM:
    """Authenticates without encrypting, which is enough for `requestState` to be refused once tampered with."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def encrypt(self, nonce: bytes, data: bytes, associated: bytes) -> bytes:
        return data + self._tag(nonce, data, associated)

    def decrypt(self, nonce: bytes, sealed: bytes, associated: bytes) -> bytes:
        data, tag = sealed[:-_TAG_BYTES], sealed[-_TAG_BYTES:]
        if not hmac.compare_digest(tag, self._tag(nonce, data, associated)):
            raise InvalidTag
        return data

    def _tag(self, *parts: bytes) -> bytes:
        return hmac.digest(self._key, repr(parts).encode(), "sha256")[:_TAG_BYTES]


class HashTrieMap(Mapping[Any, Any]):
    """This class and the next two are the part of rpds that jsonschema uses: each change gives a copy."""

    def __init__(self, entries: Any = ()) -> None:
        self._entries = dict(entries)

    @classmethod
    def convert(cls, entries: Any) -> Self:
        return entries if isinstance(entries, cls) else cls(entries)

    def __getitem__(self, key: Any) -> Any:
        return self._entries[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def insert(self, key: Any, value: Any) -> Self:
        return type(self)({**self._entries, key: value})

    def update(self, entries: Any) -> Self:
        return type(self)({**self._entries, **dict(entries)})

    def remove(self, key: Any) -> Self:
        entries = dict(self._entries)
        del entries[key]
        return type(self)(entries)


class HashTrieSet(frozenset[Any]):
    def insert(self, member: Any) -> Self:
        return type(self)({*self, member})

    def update(self, members: Iterable[Any]) -> Self:
        return type(self)({*self, *members})

    def discard(self, member: Any) -> Self:
        return type(self)(other for other in self if other != member)


class List(tuple[Any, ...]):
    def push_front(self, member: Any) -> Self:
        return type(self)((member, *self))


class Transport:
    """What httpx2 sends its requests through. `network` supplies the sending, once httpx2 can be imported."""

    handle_request = handle_async_request = missing.refusal("network")

    def __init__(self, *args: object, **options: object) -> None:
        pass

    def close(self, *exception: object) -> None:
        pass

    async def aclose(self, *exception: object) -> None:
        pass

    __enter__ = __exit__ = close
    __aenter__ = __aexit__ = aclose


_MODULES: dict[str, dict[str, object]] = {
    "cryptography.exceptions": {"InvalidTag": InvalidTag},
    "cryptography.hazmat.primitives.ciphers.aead": {"AESGCM": AESGCM},
    "cryptography.hazmat.primitives.hashes": {"SHA256": object},
    "cryptography.hazmat.primitives.kdf.hkdf": {"HKDF": HKDF},
    "httpx2_jsfetch": dict.fromkeys(("AsyncJavascriptFetchTransport", "JavascriptFetchTransport"), Transport),
    "rpds": {"HashTrieMap": HashTrieMap, "HashTrieSet": HashTrieSet, "List": List},
}


def install() -> None:
    for name, members in _MODULES.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(members)
    # Every new server tries to import rich. This way it learns at once, with no search, that there is none.
    sys.modules["rich"] = None  # type: ignore[assignment]
    _import_pydantic_core()


def _import_pydantic_core() -> None:
    """The real library, which cannot be imported from the archive that holds the rest of its package."""
    spec = importlib.util.spec_from_file_location("pydantic_core._pydantic_core", "/lib/pydantic_core.so")
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
