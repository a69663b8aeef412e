"""Which command families to take away from rtk, and the lines of its config that do so."""

import json
import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from rtk_ledger.queries.totals import Totals
from rtk_ledger.text.family import OTHER, command_family

# rtk matches a rule as a prefix, so `git` or `python` would reach the families that these words lead to.
_CONTINUATIONS = ("x", "-m x", "-c x", "run x", "exec x")
# It also looks past these, so that `tsc` excludes `pnpm tsc`, and `pip list` excludes `uv pip list`.
_LAUNCHERS = ("npm", "pnpm", "yarn", "bun", "uv")
_NAME = re.compile(r"[\w.+-]+(?: [\w-]+)?", re.ASCII)
# Spellings of a family that its plain prefix misses, up to the subcommand.
_OTHER_SPELLINGS = {
    "git": r"^git( -[Cc] \S+| --\S+)+ ",
    "pnpm": r"^pnpm( (--filter|-F) \S+)+ ",
    "aws": r"^aws( --(profile|region|output) \S+)+ ",
    "pip": "^pip3 ",
}


class Fix(Struct):
    """Empty when no family loses overall."""

    families: list[str]
    rules: list[str]
    toml: str
    kept_tokens: int  # what those families lost, net, under the filter
    unproven: int  # their entries with no sound baseline, which the figure leaves out


def advise(filtered: Mapping[str, Totals], overall: Mapping[str, Totals]) -> Fix:
    """Exclude the families that lose both under the filter and in the whole ledger, worst first."""
    winners = [family for family, sums in overall.items() if sums.saved_tokens > 0]
    families = [
        family
        for family, sums in sorted(filtered.items(), key=lambda item: item[1].saved_tokens)
        if sums.saved_tokens < 0
        and overall[family].saved_tokens < 0
        and not overall[family].unknown
        and _can_exclude(family, winners)
    ]
    rules = [rule for family in families for rule in _rules(family)]
    kept = -sum(filtered[family].saved_tokens for family in families)
    unproven = sum(filtered[family].unproven for family in families)
    return Fix(families, rules, as_toml(rules) if rules else "", kept, unproven)


def as_toml(rules: Iterable[str]) -> str:
    return "[hooks]\nexclude_commands = [\n{}]\n".format(
        "".join(f"    {_toml_string(rule)},\n" for rule in dict.fromkeys(rules))
    )


def _can_exclude(family: str, winners: list[str]) -> bool:
    program = family.partition(" ")[0]
    if not _NAME.fullmatch(family) or program in (OTHER, "rtk"):
        return False
    if any(command_family(f"{family} {more}") != family for more in _CONTINUATIONS):
        return False
    return not any(f"{launcher} {program}" in winners for launcher in _LAUNCHERS)


def _rules(family: str) -> list[str]:
    program, _, subcommand = family.partition(" ")
    spelling = _OTHER_SPELLINGS.get(program)
    return [family, f"{spelling}{subcommand}( |$)"] if spelling else [family]


def _toml_string(text: str) -> str:
    if "\\" in text and "'" not in text and text.isprintable():
        return f"'{text}'"
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)
