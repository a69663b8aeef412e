"""`rtk-ledger audit`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rtk_ledger.cli.options import Yes, with_settings
from rtk_ledger.cli.terminal import printable, progress_bar, report_problems
from rtk_ledger.errors import BadInput, LedgerError
from rtk_ledger.opening import open_ledger
from rtk_ledger.text.numbers import counted, whole

if TYPE_CHECKING:
    from rtk_ledger.measure.plan import Plan, Skip
    from rtk_ledger.queries.audit import Compared
    from rtk_ledger.records import Measurement
    from rtk_ledger.settings import Settings
    from rtk_ledger.store.ledger import Ledger

_ROW = "{:>10}{:>10}{:>10}  {:>10}{:>10}{:>10}{:>12}  {}"
_SKIPS_NAMED = 3


@with_settings
def command(
    settings: "Settings",
    directory: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Run a standard set of commands there instead.")
    ] = None,
    yes: Yes = False,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most commands to run.")] = 30,
) -> None:
    """Run your frequent read-only commands raw and through rtk, and compare."""
    if directory and not directory.expanduser().is_dir():
        raise BadInput(f"{printable(str(directory))} is not a folder.")
    with open_ledger(settings) as ledger:
        if not directory:
            _import(ledger, settings.host)
        chosen = _choose(ledger, settings.host, directory and directory.expanduser().resolve(), limit)
        _print_skipped(chosen.skipped)
        if not chosen.proven:
            print("The ledger has no read-only command to measure. Try `rtk-ledger audit .` in a project.")
            return
        print(f"To run twice each, raw and through rtk ({counted(len(chosen.proven), 'command')}):")
        for each in chosen.proven:
            print(printable(f"  {each.text:<40}  in {each.directory}"))
        if not yes:
            typer.confirm("Run them?", abort=True)
        found = _measure(ledger, chosen)
        _print_results(found)
        if directory:  # only now, so that a long first import does not hold back the result
            _import(ledger, settings.host)
        _store(ledger, settings.host, found)


def _import(ledger: "Ledger", host: str) -> None:
    from rtk_ledger.ingest.importer import Importer
    from rtk_ledger.ingest.writer import Labels
    from rtk_ledger.sources.base import Home

    with progress_bar() as progress:
        report_problems(Importer(ledger, Labels(host), progress).home(Home.own()))


def _choose(ledger: "Ledger", host: str, directory: Path | None, limit: int) -> "Plan":
    from rtk_ledger.measure.plan import plan, standard_commands
    from rtk_ledger.queries.audit import Candidate, frequent_commands

    if directory:
        return plan((Candidate(each, str(directory)) for each in standard_commands(directory)), limit)
    return plan(frequent_commands(ledger, host), limit)


def _measure(ledger: "Ledger", chosen: "Plan") -> list["Measurement"]:
    from rtk_ledger.measure.api import measure
    from rtk_ledger.measure.plan import Skip
    from rtk_ledger.measure.skipped import Skipped
    from rtk_ledger.text.tokens import Tokenizer

    tokenizer = Tokenizer(ledger.encoding)
    found, skipped = [], []
    with progress_bar() as progress:
        for done, proven in enumerate(chosen.proven):
            progress("Measuring", done / len(chosen.proven))
            try:
                found.append(measure(proven, tokenizer))
            except Skipped as reason:
                skipped.append(Skip(proven.text, str(reason)))
    print()
    _print_skipped(skipped)
    if not found:
        raise LedgerError("No command could be measured, for the reasons above.")
    if tokenizer.gave_up:
        print(tokenizer.fix.replace("import again", "audit again"), end="\n\n")
    return found


def _store(ledger: "Ledger", host: str, found: list["Measurement"]) -> None:
    from rtk_ledger.ingest.writer import record_facts
    from rtk_ledger.queries.filter import Filter
    from rtk_ledger.queries.totals import SAVINGS, total

    before = total(ledger, Filter(host=host), SAVINGS)
    record_facts(ledger, host, found)
    after, measured = (
        total(ledger, Filter(host=host, evidence=kind), SAVINGS) for kind in (None, "measured")
    )
    if after.entries:
        print(f"\nMeasured entries of this host: {measured.entries:,} of {after.entries:,}.", end=" ")
        print(f"Net tokens saved: {whole(after.saved_tokens)} (was {whole(before.saved_tokens)}).")
        print("An entry counts as measured only while rtk's counts for it are the same as just now.")


def _print_skipped(skipped: Sequence["Skip"]) -> None:
    by_reason = defaultdict(list)
    for each in skipped:
        by_reason[each.reason].append(each.command)
    for reason, commands in by_reason.items():
        print(printable(f"Skipped, as {reason}:"))
        for text in commands[:_SKIPS_NAMED]:
            print(printable(f"  {text[:100]}{'…' * (len(text) > 100)}"))
        if more := commands[_SKIPS_NAMED:]:
            print(f"  and {len(more):,} more")
    if skipped:
        print()


def _print_results(found: list["Measurement"]) -> None:
    from rtk_ledger.queries.audit import compared, together

    print(f"{' bytes ':-^30}  {' tokens ':-^42}")
    print(_ROW.format("raw", "rtk", "saved", "raw", "rtk", "saved", "rtk claims", "command"))
    several = len({each.project for each in found}) > 1
    for each in map(compared, found):
        notes = f"  in {each.project}" * several + "  (grew)" * (each.saved_tokens < 0)
        print(_row(each, each.command + notes))
    print(_row(together(found), "total, before any agent's output limit"))


def _row(each: "Compared", title: str) -> str:
    sizes = each.raw_bytes, each.filtered_bytes, each.saved_bytes
    tokens = each.raw_tokens, each.filtered_tokens, each.saved_tokens, each.claimed_tokens
    return _ROW.format(*map(whole, sizes + tokens), printable(title))
