"""A page with holes where its CSRF tokens go, compressed once and filled in for each visitor."""

import re
import struct
import zlib

TOKEN_LENGTH = 32

_TOKEN = re.compile(rb'name="csrfmiddlewaretoken" value="\w+')
_FIELD = b'name="csrfmiddlewaretoken" value="'
_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
# A deflate block that holds the token as it is. Never being compressed, it cannot be guessed from the page's size.
_STORED_BLOCK = struct.pack("<BHH", 0, TOKEN_LENGTH, TOKEN_LENGTH ^ 0xFFFF)


class Stencil:
    def __init__(self, html: bytes) -> None:
        *pieces, last = _TOKEN.split(html)
        self._pieces = [*(piece + _FIELD for piece in pieces), last]
        self._deflated = _deflate(self._pieces)
        self.size = sum(map(len, self._pieces + self._deflated))
        self.has_holes = bool(pieces)

    def fill(self, token: bytes) -> bytes:
        return token.join(self._pieces)

    def fill_gzipped(self, token: bytes) -> bytes:
        html = self.fill(token)
        trailer = struct.pack("<II", zlib.crc32(html), len(html))
        return _GZIP_HEADER + (_STORED_BLOCK + token).join(self._deflated) + trailer


def _deflate(pieces: list[bytes]) -> list[bytes]:
    compressor = zlib.compressobj(4, wbits=-zlib.MAX_WBITS)
    deflated = []
    for piece in pieces[:-1]:
        deflated.append(compressor.compress(piece) + compressor.flush(zlib.Z_SYNC_FLUSH))
        # Later pieces refer back to earlier text by distance, so the hole must take up its room. This byte is never
        # found in UTF-8, so nothing will refer to the hole itself.
        compressor.compress(b"\xff" * TOKEN_LENGTH)
        compressor.flush(zlib.Z_SYNC_FLUSH)
    return [*deflated, compressor.compress(pieces[-1]) + compressor.flush()]
