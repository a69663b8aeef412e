"""Unpacks a request's body without letting it grow past the limit."""

import zlib
from typing import TypeVar

import msgspec

from rtk_ledger.fleet.wire import MAX_INFLATED_BYTES, Refused

T = TypeVar("T")

_GZIP_ONLY = 16 + zlib.MAX_WBITS
_REASON_CHARS = 300


def decode_body(body: bytes, content_encoding: str, kind: type[T]) -> T:
    if content_encoding not in ("", "identity", "gzip"):
        raise Refused(415, "Content-Encoding must be gzip, or absent.")
    try:
        return msgspec.json.decode(_inflate(body) if content_encoding == "gzip" else body, type=kind)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        # The message can quote a value of any length, and its end says where that is.
        reason = str(error)
        if len(reason) > _REASON_CHARS:
            reason = f"{reason[: _REASON_CHARS // 2]}…{reason[-_REASON_CHARS // 2 :]}"
        raise Refused(400, f"Malformed body: {reason}") from error


def _inflate(body: bytes) -> bytes:
    inflater = zlib.decompressobj(_GZIP_ONLY)
    try:
        data = inflater.decompress(body, MAX_INFLATED_BYTES + 1)
    except zlib.error as error:
        raise Refused(400, f"The body is not valid gzip: {error}") from error
    if len(data) > MAX_INFLATED_BYTES:
        raise Refused(413, f"The body decompresses to more than {MAX_INFLATED_BYTES:,} bytes.")
    if not inflater.eof or inflater.unused_data:
        raise Refused(400, "The body is not one whole gzip stream.")
    return data
