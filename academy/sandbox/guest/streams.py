"""The standard streams. They are events, apart from the wire, so no print can corrupt a message."""

import codecs
import io
import sys
from typing import Any

from . import host, missing


class _Sink(io.RawIOBase):
    def __init__(self, kind: str, descriptor: int) -> None:
        self._kind, self._descriptor = kind, descriptor
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self.name = f"<{kind}>"

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        host.write(self._kind, self._decode(bytes(data)))
        return len(data)


class _Printer(io.TextIOWrapper):
    def __init__(self, kind: str, descriptor: int) -> None:
        super().__init__(_Sink(kind, descriptor), encoding="utf-8", errors="backslashreplace", write_through=True)
        self._kind = kind

    def write(self, text: str) -> int:
        """Plain text skips the encoding and decoding, which would be most of the cost of a print."""
        if type(text) is not str or self.closed:
            return super().write(text)
        host.write(self._kind, text)
        return len(text)


class _Keyboard(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        missing.report("input")
        return 0


def reset() -> None:
    streams = {
        "stdin": io.TextIOWrapper(io.BufferedReader(_Keyboard()), encoding="utf-8"),
        "stdout": _Printer("output", 1),
        "stderr": _Printer("log", 2),
    }
    for name, stream in streams.items():
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
