"""`rtk-ledger install`, and what `uninstall` shares with it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rtk_ledger.cli.options import home_of

Agent = Annotated[str, Argument(metavar="hermes|agent-zero", show_default=False)]
HomeFolder = Annotated[
    Path | None,
    Option(metavar="DIR", help="Another home, or an agent's mounted volume."),
]
DryRun = Annotated[bool, Option("--dry-run", help="List the changes and make none.")]


def command(agent: Agent, home: HomeFolder = None, dry_run: DryRun = False) -> None:
    """Add a plugin that records each rewrite's outcome."""
    change_plugin(agent, home, dry_run, wanted=True)


def change_plugin(agent: str, home: Path | None, dry_run: bool, *, wanted: bool) -> None:
    from rtk_ledger.install.plans import plan

    planned = plan(agent, home_of(home), wanted=wanted)
    for change in planned.changes:
        print(f"would {change}" if dry_run else change)
        if not dry_run:
            change.apply()
    for note in planned.notes:
        print(note)
    if not planned.changes:
        print(f"Nothing to do: the plugin is {'up to date' if wanted else 'not installed'}.")
    elif not dry_run:
        print(f"{'Installed' if wanted else 'Removed'}. Restart {agent} for this to take effect.")
