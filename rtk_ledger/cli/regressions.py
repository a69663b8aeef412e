"""`rtk-ledger regressions`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rtk_ledger.cli.options import Format, with_filter, with_settings
from rtk_ledger.cli.terminal import print_json, printable, scope_of
from rtk_ledger.opening import open_ledger
from rtk_ledger.text.numbers import counted, percent, size, whole

if TYPE_CHECKING:
    from rtk_ledger.queries.exclusions import Fix
    from rtk_ledger.queries.filter import Filter
    from rtk_ledger.queries.regressions import Family, Regressions
    from rtk_ledger.settings import Settings

_ROW = "{:<20}{:>16}{:>13}{:>12}  {:<12}{:<8}{}"


@with_settings
@with_filter
def command(
    settings: "Settings",
    where: "Filter",
    form: Format = "text",
) -> None:
    """Show where rtk made output larger, and the config that stops it."""
    from rtk_ledger.queries.regressions import regressions

    with open_ledger(settings) as ledger:
        found = regressions(ledger, where)
    if form == "json":
        print_json(found)
    elif found.count:
        print("\n".join([*_kinds(found), "", *_families(found.families), "", *_fix(found.fix)]))
    else:
        print("No regressions found. rtk's history hides most of them; `rtk-ledger audit` measures those.")


def _kinds(found: "Regressions") -> Iterator[str]:
    from rtk_ledger.queries.wording import label

    scope = scope_of(found.filter)
    yield f"{counted(found.count, 'regression')}, costing {counted(found.lost_tokens, 'token')}: {scope}\n"
    for kind in found.kinds:
        yield f"{label('regression', kind.kind):<26}{kind.count:>10,}{whole(kind.lost_tokens):>13} tokens"
    if found.spilled:
        yield (
            f"\nWhere an agent did cut an output and save it to a file, the model opened the file "
            f"{found.reopened:,} of {counted(found.spilled, 'time')} ({percent(found.reopened_share)})."
        )


def _families(families: list["Family"]) -> Iterator[str]:
    yield _ROW.format(
        "Family", "How often", "Tokens lost", "Net saved", "First seen", "rtk", "Latest example"
    )
    for each in families:
        example = each.example
        yield printable(
            _ROW.format(
                each.family,
                f"{each.count:,} of {each.entries:,}",
                whole(each.lost_tokens),
                whole(each.saved_tokens),
                each.first_seen.isoformat(),
                each.rtk_version or "?",
                f"{size(example.before_bytes)} to {size(example.after_bytes)}: {example.command[:50]}",
            )
        )


def _fix(fix: "Fix") -> Iterator[str]:
    from rtk_ledger.queries.exclusions import as_toml
    from rtk_ledger.sources.base import Home
    from rtk_ledger.sources.rtk_config import excluded_commands

    if not fix.rules:
        yield "Nothing to exclude: no family that a rule can single out loses overall."
        return
    held = excluded_commands(Home.own())
    yield f"Excluding {', '.join(fix.families)} would have kept {counted(fix.kept_tokens, 'token')}."
    if fix.unproven:
        yield f"That leaves out {fix.unproven:,} unproven of their entries; `rtk-ledger audit` may settle them."
    if set(fix.rules) <= set(held):
        yield "rtk's config on this machine has these rules already:\n"
    else:
        yield "Set this in rtk's config.toml (`rtk config` prints its path). It keeps your present rules.\n"
    yield as_toml([*held, *fix.rules]).rstrip()
