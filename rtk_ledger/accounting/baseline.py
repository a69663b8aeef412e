"""Says how much more a command would have printed without rtk, and what that rests on.

rtk's own baseline is whatever it ran underneath, which is often not the command that was asked for.
"""

import re
from collections.abc import Sequence

from msgspec import Struct

from rtk_ledger.accounting.booking import split
from rtk_ledger.accounting.searches import (
    added_prefixes,
    lists_files,
    may_add_the_name,
    may_be_all_prefixes,
    only_lost_prefixes,
)
from rtk_ledger.accounting.slots import Run, Site
from rtk_ledger.records import BYTES_PER_TOKEN, Basis, Evidence, Output, RtkRow
from rtk_ledger.text.family import Invocation, short_flags


class Baseline(Struct, frozen=True, gc=False):
    evidence: Evidence
    basis: Basis
    more_bytes: int = 0
    more_tokens: int | None = None  # known only when both texts were counted
    filtered_bytes: int | None = None  # what rtk printed, where that was measured


UNCHANGED = Baseline("derived", "unchanged")
_OTHER_COMMAND = Baseline("unproven", "other_command")
_READERS = ("cat", "head", "tail")
_SEARCHES = ("grep", "rg")
# rtk's find leaves out what it hides, and up to 0.45 its diff counts both files whole.
_OWN_BASELINES = ("find", "diff")
# rtk runs these with JSON output, which is larger than what they print for people, and counts that.
_RERUN_AS_JSON = re.compile(
    r"(?:go test|ruff check|eslint|lint|vitest|jest|golangci-lint|rspec|rubocop|playwright|phpstan|sqlfluff|aws"
    r"|(?:gh|glab) (?:pr|mr|issue|run|repo|ci) (?:list|view|status)|(?:kubectl|oc) get"
    r"|(?:pip|pnpm) (?:list|outdated))(?: |$)"
)
# Up to 0.45 rtk runs a diff twice, and these options then repeat or change what it prints.
_DIFF_FORMATS = ("--name-", "-U", "--unified")
_LOG_FORMATS = ("--oneline", "--format", "--pretty")
# The least that git's default format has beyond rtk's: the rest of the hash, labels, a date and an address.
_LONG_COMMIT_EXTRA = 68


def row_baseline(row: RtkRow, wanted: Invocation, typed: bool = False) -> Basis:
    """Judge rtk's baseline with no output to look at. `typed` is False for rtk's own reconstruction."""
    if row.mode != "filter" and row.input_tokens == row.output_tokens:
        return "unchanged"
    words, family = wanted.words, wanted.family
    if family in _READERS:
        if row.input_tokens == row.output_tokens:
            return "unchanged"
        return "other_command" if typed else "maybe_head"
    if family == "ls":
        # Up to 0.45 every listing is run and stored as `ls -la PATH`, and such rows outlive an upgrade.
        reworded = row.legacy or row.command.startswith("ls -la ")
        as_asked = not reworded or (typed and "a" in short_flags(words))
        sound = as_asked and "l" in short_flags(words)
    elif family == "git branch":
        sound = row.input_tokens == row.output_tokens or "a" in short_flags(words) or "--all" in words
    elif family == "git diff":
        sound = not (row.legacy and any(word.startswith(_DIFF_FORMATS) for word in words))
    elif family in _SEARCHES:
        sound = not may_be_all_prefixes(words, (row.input_tokens - row.output_tokens) * BYTES_PER_TOKEN)
    else:
        sound = family not in _OWN_BASELINES and not _RERUN_AS_JSON.match(" ".join(words[:3]))
    return "rtk_baseline" if sound else "other_command"


def run_baseline(run: Run, site: Site) -> Baseline:
    """Judge one run of a logged call."""
    row, step, wanted, output = run.row, run.slot.asked, run.slot.wanted, site.call.output
    claimed = (row.input_tokens - row.output_tokens) * BYTES_PER_TOKEN
    if row.mode != "filter" and not claimed:
        # A fallback runs rtk's arguments as they are, so an `rg` that became `rtk grep` ends as grep.
        return (
            _OTHER_COMMAND if row.mode == "fallback" and run.slot.ran.family != wanted.family else UNCHANGED
        )
    if wanted.family in _READERS:
        return _read(run)
    if site.call.opaque or site.call.background:
        return Baseline("unproven", "not_shown")
    if step.diverted:
        return Baseline("unproven", "piped")
    if wanted.family in _SEARCHES and row.input_tokens:
        return _search(run, _of_family(site, _SEARCHES), output, claimed)
    if wanted.family == "ls" and "l" not in short_flags(wanted.words):
        return _listing(run, site)
    if row_baseline(row, wanted, typed=True) == "other_command":
        return _OTHER_COMMAND
    if wanted.family == "git log" and output.commits and len(_of_family(site, ["git log"])) == 1:
        long_form = not any(word.startswith(_LOG_FORMATS) for word in wanted.words)
        if long_form:
            return Baseline("estimated", "log_format", claimed + output.commits * _LONG_COMMIT_EXTRA)
    if wanted.family == "git diff" and output.stat_bytes and run is _of_family(site, ["git diff"])[0]:
        # Up to 0.45 rtk also runs `git diff --stat`, and counts that as if it had been asked for.
        claimed -= output.stat_bytes
    if row.input_tokens == 1 != row.output_tokens:
        # rtk joins the two streams with a newline, so one token is a command that printed nothing.
        claimed -= BYTES_PER_TOKEN
    return Baseline("estimated", "rtk_baseline", claimed)


def _of_family(site: Site, families: Sequence[str]) -> list[Run]:
    return [run for run in site.runs if run.slot.wanted.family in families and not run.slot.asked.diverted]


def _read(run: Run) -> Baseline:
    ran, wanted = run.slot.ran.words, run.slot.wanted
    if wanted.family == "cat":
        same = run.row.input_tokens == run.row.output_tokens and not short_flags(wanted.words)
        return UNCHANGED if same else _OTHER_COMMAND
    # 0.x turns `head` into a summary or into the whole file. Where the log hides the rewrite, the release tells.
    if run.slot.certain:
        same = any(word.startswith(("--head-lines", "--tail-lines")) for word in ran)
    else:
        same = wanted.family == "tail" or not run.row.legacy
    return Baseline("derived", "same_lines") if same else _OTHER_COMMAND


def _listing(run: Run, site: Site) -> Baseline:
    output, row = site.call.output, run.row
    if output.listing is None:
        # rtk hands on an error as it is.
        return UNCHANGED if row.input_tokens == row.output_tokens else _OTHER_COMMAND
    listing, runs = output.listing, _of_family(site, ["ls"])
    weights = [each.row.output_tokens for each in runs]
    # Among other commands' output, lines that only look like a listing would spoil the comparison.
    counted = abs(listing.rtk_bytes - sum(weights) * BYTES_PER_TOKEN) <= 2 * BYTES_PER_TOKEN * len(runs)
    if not counted and abs(listing.rtk_bytes - output.shown_bytes) > 1:
        return _OTHER_COMMAND
    shares = (split(total, weights)[runs.index(run)] for total in (listing.saved_bytes, listing.saved_tokens))
    return Baseline("derived", "names_alone", *shares)


def _search(run: Run, searches: list[Run], output: Output, claimed: int) -> Baseline:
    words = run.slot.wanted.words
    if not claimed:
        return _OTHER_COMMAND if may_add_the_name(words) else UNCHANGED
    if run.row.legacy and "m" in short_flags(words):
        # Up to 0.45 rtk takes -m for its own option, and searches with no limit.
        return _OTHER_COMMAND
    if lists_files(words) and 0 not in output.matches:
        return Baseline("estimated", "rtk_baseline", claimed)
    if not output.matches and not output.cut and added_prefixes(words, None) != 0:
        # rtk heads the results that it regroups with a count. It also cuts some short without one.
        return UNCHANGED if only_lost_prefixes(words, claimed, output.lines) else _OTHER_COMMAND
    changed = [each for each in searches if each.row.input_tokens != each.row.output_tokens]
    aligned = len(output.matches) == len(changed)
    extra = added_prefixes(words, output.matches[changed.index(run)] if aligned else None)
    if extra is None:
        return _OTHER_COMMAND
    return Baseline("estimated", "grep_prefixes" if extra else "rtk_baseline", claimed - extra)
