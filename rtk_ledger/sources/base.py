"""What a source is: it finds one program's files and turns each into evidence."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from rtk_ledger.records import Fact, RtkRow
from rtk_ledger.text.tokens import Tokenizer

# Larger than any real count, and small enough that sums stay within 64 bits.
MAX_COUNT = 10**11
Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]


@dataclass(frozen=True)
class Home:
    """A home folder, with the variables that move files within it when it is the user's own."""

    path: Path
    env: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def own(cls) -> "Home":
        return cls(Path.home(), dict(os.environ))

    def folder(self, variable: str, default: str) -> Path:
        return Path(self.env.get(variable) or self.path / default)


@dataclass
class Reading:
    """One pass over one file.

    A reader may resume from `cursor`, and sets it before each batch: the two are committed together.
    Damage that spoils only part of a file goes to `problems`; anything worse is raised.
    """

    path: Path
    home: Home
    tokenizer: Tokenizer
    cursor: str = ""
    problems: list[str] = field(default_factory=list)
    until: str = ""  # one of the source's own `split` cursors, where this pass ends


@dataclass
class Batch:
    facts: list[Fact] = field(default_factory=list)
    rows: list[RtkRow] = field(default_factory=list)
    done: float = 1.0  # the share of the file that has been read


def itself(path: Path) -> Iterable[Path]:
    return (path,)


@dataclass(frozen=True)
class Source:
    name: str
    title: str
    version: int  # raise it to have files read again after a fix to the reader
    places: Callable[[Home], Iterable[Path]]  # where it looks, whether or not they exist
    find: Callable[[Path], Iterable[Path]]  # the files in one place that exists
    read: Callable[[Reading], Iterable[Batch]]
    watched: Callable[[Path], Iterable[Path]] = itself  # a change in any of these means reading again
    streams: bool = False  # its files can outgrow memory, so they are stored batch by batch
    counts_tokens: bool = True
    split: Callable[[Reading], list[str]] | None = None  # cursors that cut a stream into parts
    stored: Callable[[Reading], None] | None = None  # called once all of a reading is committed
