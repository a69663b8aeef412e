"""`rtk-ledger push`."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from rtk_ledger.cli.options import home_of, with_settings
from rtk_ledger.cli.terminal import printable, progress_bar, report_problems
from rtk_ledger.errors import BadInput, LedgerError
from rtk_ledger.opening import open_ledger
from rtk_ledger.text.numbers import counted

if TYPE_CHECKING:
    from rtk_ledger.fleet.sender import Pushed, Sender
    from rtk_ledger.ingest.writer import Labels
    from rtk_ledger.settings import Settings
    from rtk_ledger.sources.base import Home


@with_settings
def command(
    settings: "Settings",
    url: Annotated[str, Argument(metavar="URL", help="The team server.")],
    watch: Annotated[bool, Option("--watch", help="Keep importing and pushing.")] = False,
    interval: Annotated[
        float, Option(min=0.1, max=86400, metavar="SECONDS", help="The pause between pushes with --watch.")
    ] = 60,
    families_only: Annotated[
        bool,
        Option("--families-only", envvar="RTK_LEDGER_FAMILIES_ONLY", help="Send no arguments and no paths."),
    ] = False,
    private_network: Annotated[
        bool, Option("--private-network", help="Allow plain HTTP to another machine.")
    ] = False,
    host: Annotated[str | None, Option(metavar="NAME", help="Which of this ledger's hosts to send.")] = None,
    home: Annotated[Path | None, Option(metavar="DIR", help="Import this home instead of yours.")] = None,
    no_import: Annotated[bool, Option("--no-import", help="Send only what the ledger holds.")] = False,
    since: Annotated[str | None, Option(metavar="DATE", help="Leave earlier UTC days as they are.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Replace days of which the server holds more.")
    ] = False,
) -> None:
    """Import, then send what a team server lacks. The token is RTK_LEDGER_TOKEN."""
    from rtk_ledger.fleet.client import Server
    from rtk_ledger.fleet.sender import Sender
    from rtk_ledger.ingest.writer import Labels
    from rtk_ledger.queries.filter import Filter

    server = Server(url, settings.token.get_secret_value() if settings.token else "", private_network)
    first_day = Filter.parse({"since": since}).since
    place = None if no_import else home_of(home)
    # Alone, --host picks among the ledger's hosts, and must not file this machine's logs under another's name.
    labels = Labels(host, True) if host and home else Labels(settings.host)
    with open_ledger(settings) as ledger:
        sender = Sender(ledger, server, settings.host, host, families_only, replace, first_day)
        if watch:
            _keep_pushing(sender, place, labels, interval)
        elif not _push_once(sender, place, labels, set()):
            raise Exit(1)


def _keep_pushing(sender: "Sender", home: "Home | None", labels: "Labels", interval: float) -> None:
    from rtk_ledger.fleet.wire import Refused

    said: set[str] = set()
    while True:
        try:
            _push_once(sender, home, labels, said)
        except (LedgerError, OSError) as error:
            # Waiting does not mend a bad flag or a revoked token.
            if isinstance(error, BadInput) or (isinstance(error, Refused) and error.status in (401, 403)):
                raise
            print(f"Error: {error} Trying again in {interval:g} s.", file=sys.stderr, flush=True)
        time.sleep(interval)


def _push_once(sender: "Sender", home: "Home | None", labels: "Labels", said: set[str]) -> bool:
    """Return whether all went well. Remarks in `said` are not made again."""
    from rtk_ledger.ingest.importer import Imported, Importer

    with progress_bar() as progress:
        imported = Importer(sender.ledger, labels, progress).home(home) if home else Imported()
        pushed = sender.push(progress)
    if (faults := repr((imported.problems, imported.advice))) not in said:
        report_problems(imported)
    if pushed.days or not said:
        print(printable(_outcome(pushed)), flush=True)
    remarks = _remarks(pushed)
    for remark in remarks:
        if remark not in said:
            print(printable(remark), file=sys.stderr, flush=True)
    said.update(remarks, [faults])
    return not (imported.problems or pushed.kept or pushed.refused)


def _outcome(pushed: "Pushed") -> str:
    name = pushed.host if pushed.label == pushed.host else f"{pushed.host} ({pushed.label} in this ledger)"
    if not pushed.days:
        held_back = pushed.kept or pushed.refused
        return f"Sent nothing for {name}." if held_back else f"The server is up to date for {name}."
    return f"Sent {counted(pushed.entries, 'entry', 'entries')} in {counted(pushed.days, 'day')} for {name}."


def _remarks(pushed: "Pushed") -> list[str]:
    remarks = []
    if kept := pushed.kept:
        span = f"{kept[0]} to {kept[-1]}" if len(kept) > 1 else kept[0]
        remarks.append(
            f"Problem: the server kept its own version of {counted(len(kept), 'day')} ({span}), which holds "
            "entries that this ledger lacks. --since DATE leaves earlier days alone; --replace overwrites them."
        )
    if refused := pushed.refused:
        remarks.append(
            f"Problem: {counted(len(refused), 'day')} could not be sent. "
            f"For {max(refused)}, {refused[max(refused)]}"
        )
    if pushed.server_only:
        remarks.append(f"The server also keeps {counted(pushed.server_only, 'day')} that this ledger lacks.")
    if pushed.forgotten:
        remarks.append(
            f"The server left out {counted(pushed.forgotten, 'entry', 'entries')} of forgotten projects."
        )
    if pushed.unsent_hosts:
        remarks.append(
            f"Not sent, since each host needs a token of its own: {', '.join(pushed.unsent_hosts)}."
        )
    return remarks
