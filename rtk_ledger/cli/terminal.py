"""Writes to the terminal and to files."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

# Work that is over sooner needs no bar, nor the time that importing Rich takes.
_BAR_AFTER_SECONDS = 0.7


def printable(text: str) -> str:
    """Keep a user's text from moving the cursor or changing the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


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
    started = time.monotonic()
    updates: list[Callable[[str, float], None]] = []

    def show(doing: str, share: float) -> None:
        if not updates and sys.stderr.isatty() and time.monotonic() - started > _BAR_AFTER_SECONDS:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(
                Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            )
            task = bar.add_task(doing, total=1)
            drawn = [0.0]

            def update(doing: str, share: float) -> None:
                if time.monotonic() - drawn[0] > 0.1:
                    drawn[0] = time.monotonic()
                    bar.update(task, description=doing, completed=share, refresh=True)

            updates.append(update)
        for update_bar in updates:
            update_bar(doing, share)

    with ExitStack() as stack:
        yield show
