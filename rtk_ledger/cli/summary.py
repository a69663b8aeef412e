"""`rtk-ledger summary`."""

from typing import TYPE_CHECKING

from rtk_ledger.cli.options import Format, with_filter, with_settings
from rtk_ledger.cli.terminal import print_json, scope_of
from rtk_ledger.opening import open_ledger
from rtk_ledger.text.numbers import counted, percent, size, whole

if TYPE_CHECKING:
    from rtk_ledger.queries.filter import Filter
    from rtk_ledger.queries.summary import Summary
    from rtk_ledger.settings import Settings


@with_settings
@with_filter
def command(
    settings: "Settings",
    where: "Filter",
    form: Format = "text",
) -> None:
    """Print what rtk saved, and the bridge from its claim to that."""
    from rtk_ledger.queries.summary import summarize

    with open_ledger(settings) as ledger:
        found = summarize(ledger, where)
    if form == "json":
        print_json(found)
    elif found.entries:
        print("\n".join(_lines(found)))
    else:
        print("No entries match." if found.filter else "The ledger is empty. Run `rtk-ledger import`.")


def _lines(found: "Summary") -> list[str]:
    from rtk_ledger.queries.wording import STEPS

    scope = scope_of(found.filter)
    printed = f"(`rtk gain` prints {whole(found.headline_tokens)})"
    share = f"({percent(found.saved_share)} of {whole(found.compared_tokens)}; {size(found.saved_bytes)})"
    table = [
        (
            "rtk's claim",
            whole(found.claimed_tokens),
            printed * (found.headline_tokens != found.claimed_tokens),
        ),
        *((f"  {STEPS[step.step].name}", whole(step.tokens, signed=True), "") for step in found.bridge),
        ("Net tokens saved", *((found.unknown, "") if found.unknown else (whole(found.saved_tokens), share))),
    ]
    rate = (
        f"{percent(found.fail_open_rate)} ({found.fail_opens:,} of {counted(found.observed_calls, 'call')})"
    )
    notes = {
        "Regressions": f"{found.regressions:,}, costing {counted(found.lost_tokens, 'token')}",
        "Fail-open rate": rate if found.observed_calls else "unknown (no agent log shows rtk's hook at work)",
        "Blocked": found.blocked and f"{counted(found.blocked, 'call')} did not run because rtk failed",
        "Parse fallbacks": found.parse_fallbacks and f"{percent(found.parse_fallback_rate)} of rtk's rows",
        "Unproven": found.unproven and f"{found.unproven:,} with no sound baseline; try `rtk-ledger audit`",
        "Unmeasured": found.unmeasured
        and f"{found.unmeasured:,} left no row in rtk; see `rtk-ledger doctor`",
        "Estimated": found.tokens_estimated and f"{found.tokens_estimated:,} have tokens taken as bytes/4",
    }
    return [
        f"{counted(found.calls, 'call')}, {counted(found.entries, 'entry', 'entries')}: {scope}",
        "",
        *(f"{name:<31}{value:>15}  {note}".rstrip() for name, value, note in table),
        "",
        *(f"{name:<17}{note}" for name, note in notes.items() if note),
    ]
