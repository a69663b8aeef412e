"""`rtk-ledger report`."""

import sys
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from rtk_ledger.cli.options import Output, with_filter, with_settings
from rtk_ledger.cli.terminal import write_out
from rtk_ledger.errors import BadInput
from rtk_ledger.opening import open_ledger
from rtk_ledger.text.numbers import counted

if TYPE_CHECKING:
    from rtk_ledger.queries.filter import Filter
    from rtk_ledger.settings import Settings

_FORMAT = "By default the output file's ending, else md."
_ENDINGS: dict[str, Literal["html", "json"]] = {".html": "html", ".htm": "html", ".json": "json"}


@with_settings
@with_filter
def command(
    settings: "Settings",
    where: "Filter",
    week: Annotated[str | None, Option(metavar="2026-W53", help="By default the last full week.")] = None,
    form: Annotated[Literal["html", "md", "json"] | None, Option("--format", help=_FORMAT)] = None,
    output: Output = None,
    send: Annotated[bool, Option("--send", help="Deliver it to the addresses in RTK_LEDGER_NOTIFY.")] = False,
) -> None:
    """Write or send the report of one week."""
    from rtk_ledger.queries.weekly import weekly
    from rtk_ledger.queries.weeks import Week
    from rtk_ledger.report.weekly import render_report

    if where.since or where.until:
        raise BadInput("A report covers one week. Name it with --week, in place of --since and --until.")
    now = datetime.now(UTC)
    chosen = Week.parse(week) if week else Week.of(now.astimezone(settings.zone).date()).shifted(-1)
    with open_ledger(settings) as ledger:
        ledger.refuse_as_output(output)
        report = weekly(ledger, settings, chosen, where, now)
    if output or not send:
        ending = output.suffix.lower() if output else ""
        write_out([render_report(report, form or _ENDINGS.get(ending, "md"))], output)
    if send:
        from rtk_ledger.report.delivery import send_report

        sent = send_report(report, settings.notify.get_secret_value() if settings.notify else "")
        print(f"Sent {report.week} to {counted(sent, 'address', 'addresses')}.", file=sys.stderr)
