"""`rtk-ledger import`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rtk_ledger.cli.options import home_of, with_settings
from rtk_ledger.cli.terminal import printable, progress_bar, report_problems
from rtk_ledger.errors import BadInput
from rtk_ledger.opening import open_ledger
from rtk_ledger.text.numbers import counted, whole

if TYPE_CHECKING:
    from rtk_ledger.ingest.importer import Imported, Importer
    from rtk_ledger.settings import Settings
    from rtk_ledger.sources.base import Home
    from rtk_ledger.store.ledger import Ledger

_NEW = {
    "row": "rtk row",
    "call": "agent call",
    "capture": "captured call",
    "claim": "daily claim",
    "measurement": "measurement",
}


@with_settings
def command(
    settings: "Settings",
    what: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[rtk gain] [FILE]...",
            help="A history.db or saved `rtk gain` output; - is standard input. Default: all under your home.",
        ),
    ] = None,
    home: Annotated[Path | None, typer.Option(metavar="DIR", help="Read this home instead of yours.")] = None,
    host: Annotated[str | None, typer.Option(metavar="NAME", help="The machine that it came from.")] = None,
    agent: Annotated[str, typer.Option(metavar="NAME", help="The agent of rows that no log claims.")] = "",
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only problems.")] = False,
) -> None:
    """Read rtk's history and your agents' logs into the ledger."""
    from rtk_ledger.ingest.preloading import preloaded
    from rtk_ledger.text.tokens import DEFAULT_ENCODING

    files = list(what or [])
    for word in ("rtk", "gain"):
        files = files[1:] if files[:1] == [word] else files
    if files and home:
        raise BadInput("Give a file or --home, not both.")
    for name in files:
        if name != "-" and (not Path(name).exists() or Path(name).is_dir()):
            raise BadInput(f"{name} is not a file. For a folder that holds agents' files, use --home.")
    # A history or saved output holds no text to count.
    with nullcontext() if files else preloaded(settings.encoding or DEFAULT_ENCODING) as tokenizer:
        # Only now, so that these load while the vocabulary does.
        from rtk_ledger.ingest.importer import Importer
        from rtk_ledger.ingest.writer import Labels

        labels = Labels(settings.host if host is None else host, host is not None, agent)
        place = home_of(home)
        with open_ledger(settings) as ledger:
            with progress_bar() as progress:
                result = _read(Importer(ledger, labels, progress, tokenizer), files, place)
            if not quiet and (result.files or not result.problems):
                _print_found(result, ledger, place)
    report_problems(result)
    if result.problems:
        raise typer.Exit(1)


def _read(importer: "Importer", files: list[str], home: "Home") -> "Imported":
    for name in files:
        if name == "-":
            importer.gain(sys.stdin.buffer, "standard input")
        else:
            importer.file(Path(name))
    return importer.result if files else importer.home(home)


def _print_found(result: "Imported", ledger: "Ledger", home: "Home") -> None:
    from rtk_ledger.ingest.discovery import places
    from rtk_ledger.queries.filter import Filter
    from rtk_ledger.queries.totals import SAVINGS, total

    if not result.files:
        print("Found no rtk history and no agent logs. Looked in:")
        print(*(f"  {printable(str(place))}" for _, place in places(home)), sep="\n")
        print("Use --home DIR for another home, or try `rtk-ledger demo`.")
        return
    for title, count in result.files.items():
        print(f"{title}: {counted(count, 'file')}, {result.read[title]:,} read")
    new = [counted(result.new[kind], noun) for kind, noun in _NEW.items() if result.new[kind]]
    print(f"New: {', '.join(new) or 'nothing'}.")
    sums = total(ledger, Filter(), SAVINGS)
    saved = (
        f"The saving is {sums.unknown}" if sums.unknown else f"Net saved: {whole(sums.saved_tokens)} tokens"
    )
    print(
        f"The ledger holds {counted(sums.calls, 'call')}. {saved}; rtk claims {whole(sums.claimed_tokens)}."
    )
