"""Reads a JSON Lines log that its agent may still be writing."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import msgspec

from rtk_ledger.sources.base import Reading
from rtk_ledger.sources.damage import Damage

T = TypeVar("T")

MAX_LINE_BYTES = 128 * 1024 * 1024
_CR_ALONE = "its records end in a carriage return alone; convert the line ends to LF"
# JavaScript agents write half of a surrogate pair when they cut a string, which strict JSON refuses.
_ESCAPES = re.compile(r"\\(?:(u[dD][89abAB]..\\u[dD][c-fC-F]..|\\)|u[dD][89a-fA-F]..)")


def read_lines(reading: Reading, decoder: msgspec.json.Decoder[T], take: Callable[[T], None]) -> None:
    """Hand each line to `take`. Lines that it or the decoder rejects are counted as one problem.

    An unfinished last line is no problem: the file will have changed by the next import.
    """
    with reading.path.open("rb", buffering=1 << 18) as file, Damage(reading, "line") as damage:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b""), 1):
            try:
                if len(line) == MAX_LINE_BYTES:
                    while line and not line.endswith(b"\n"):
                        line = file.readline(1 << 20)
                    line = b"\n"
                    raise ValueError(f"longer than the limit of {MAX_LINE_BYTES >> 20} MB")
                try:
                    record = decoder.decode(line)
                except ValueError:
                    if not (text := line.decode("utf-8-sig", errors="replace").strip()):
                        continue
                    record = decoder.decode(_ESCAPES.sub(_whole_character, text))
                take(record)
            except (ValueError, RecursionError) as error:
                several = b"}\r{" in line
                if several or line.endswith(b"\n") or not line.lstrip().startswith(b"{"):
                    damage.note(f"line {number}", _CR_ALONE if several else error)


def _whole_character(escape: re.Match[str]) -> str:
    return escape[0] if escape[1] else "\ufffd"
