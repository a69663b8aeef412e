"""Writes to the terminal and to files."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rtk_ledger.ingest.importer import Imported

# Work that is over sooner needs no bar, nor the time that importing Rich takes.
_BAR_AFTER_SECONDS = 0.7
_REDRAW_SECONDS = 0.1


def printable(text: str) -> str:
    """Keep a user's text from moving the cursor or changing the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def scope_of(filters: Mapping[str, str]) -> str:
    return ", ".join(f"{name} {printable(value)}" for name, value in filters.items()) or "all time"


def report_problems(result: "Imported") -> None:
    for problem in result.problems:
        print(printable(f"Problem: {problem}"), file=sys.stderr)
    if result.advice:
        print(printable(result.advice), file=sys.stderr)


def print_json(value: object) -> None:
    import msgspec

    write_out([msgspec.json.format(msgspec.json.encode(value)).decode(), "\n"], None)


def write_out(pieces: Iterable[str], path: Path | None) -> None:
    """Write UTF-8 to standard output, or to a private file that appears only once it is whole."""
    if path is None or str(path) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
        sys.stdout.buffer.flush()
        return
    special = path.exists() and not path.is_file()
    draft = path if special else path.resolve().with_name(f".{path.name}.{os.getpid()}")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.writelines(piece.encode() for piece in pieces)
        if not special:
            draft.replace(path.resolve())
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}") from error
    finally:
        if not special:
            draft.unlink(missing_ok=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    due = time.monotonic() + _BAR_AFTER_SECONDS
    bar = None

    def show(doing: str, share: float) -> None:
        nonlocal bar, due
        if time.monotonic() < due or not sys.stderr.isatty():
            return
        if bar is None:
            from rich.console import Console
            from rich.progress import Progress

            bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            stack.enter_context(bar).add_task(doing, total=1)
        bar.update(bar.task_ids[0], description=doing, completed=share, refresh=True)
        due = time.monotonic() + _REDRAW_SECONDS

    with ExitStack() as stack:
        yield show
