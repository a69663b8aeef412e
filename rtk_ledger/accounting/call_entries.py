"""The entries of one call: one for each of rtk's runs in it, or one alone if it has none."""

from operator import attrgetter

from msgspec.structs import replace

from rtk_ledger.accounting.baseline import run_baseline
from rtk_ledger.accounting.booking import book_claim, regression_of, split
from rtk_ledger.accounting.measurements import Measurements
from rtk_ledger.accounting.row_entries import row_entry
from rtk_ledger.accounting.sizes import Saving, rewrite_notice, savings
from rtk_ledger.accounting.slots import Run, Site
from rtk_ledger.records import FAULTS, PARSE_FAILURES, Basis, Entry, Evidence, Outcome
from rtk_ledger.text.family import command_family, step_invocation
from rtk_ledger.text.shell import steps

_ONCE_A_CALL = attrgetter("calls", "observed", "rewrite_us", "spilled", "reopened")


def call_entries(site: Site, host: str, measurements: Measurements) -> list[Entry]:
    whole = _whole_call(site, host)
    if not site.runs:
        if whole.outcome == "rewritten":
            _charge_notice(whole, rewrite_notice(site.call))
        # A hook's decision alone does not show that the command ever ran.
        return [whole] if site.logged or whole.outcome == "denied" else []
    found = (
        _logged_runs(site, whole, measurements) if site.logged else _unlogged_runs(site, whole, measurements)
    )
    # The call counts once, and as a fault if any run in it was one.
    counting = next((entry for entry in found if entry.outcome in FAULTS), found[0])
    for entry in found:
        counts = _ONCE_A_CALL(whole) if entry is counting else (0, 0, 0, 0, 0)
        entry.calls, entry.observed, entry.rewrite_us, entry.spilled, entry.reopened = counts
    return found


def _whole_call(site: Site, host: str) -> Entry:
    call, output = site.call, site.call.output
    outcome = _outcome(site)
    evidence, basis = _without_rows(site, outcome)
    return Entry(
        call.time_us,
        host,
        0,
        call.agent,
        call.project,
        call.asked,
        command_family(call.asked),
        outcome,
        evidence,
        basis,
        output.bytes,
        output.bytes,
        output.tokens,
        output.tokens,
        0,
        calls=1,
        cause=call.cause if outcome in FAULTS else "",
        inferred=int(call.inferred and outcome == call.outcome),
        observed=int(site.logged and (call.outcome != "not_installed" or bool(site.runs))),
        session=call.session,
        call_id=call.call_id,
        directory=call.directory if call.directory != call.project else "",
        ran=call.ran if call.ran and call.ran != call.asked else "",
        tokens_estimated=int(output.estimated),
        rewrite_us=call.rewrite_us,
        spilled=int(call.spilled),
        reopened=int(call.reopened),
        rtk_version=call.rtk_version,
    )


def _charge_notice(entry: Entry, notice: Saving) -> None:
    """What rtk filtered is unknown without a row, but what its rewrite added is not."""
    entry.before_bytes += notice.bytes
    entry.before_tokens += notice.tokens
    entry.saved_tokens = entry.baseline = notice.tokens
    entry.regression = regression_of(entry)


def _outcome(site: Site) -> Outcome:
    call = site.call
    if call.outcome in ("blocked", "denied", "bypassed") and not site.runs:
        return call.outcome
    if "rtk" in call.asked or "RTK_DISABLED" in call.asked:
        asked = [step_invocation(step) for step in steps(call.asked)]
        if call.outcome != "rewritten" and any(each.bypassed for each in asked):
            return "bypassed"
        if call.outcome != "rewritten" and any(
            each.through_rtk or each.words[:1] == ("rtk",) for each in asked
        ):
            return "direct"
    return "rewritten" if site.runs and call.outcome != "direct" else call.outcome


def _without_rows(site: Site, outcome: Outcome) -> tuple[Evidence, Basis]:
    if outcome == "blocked" or (outcome == "denied" and site.call.ran == ""):
        return "unproven" if outcome == "blocked" else "derived", "never_ran"
    if outcome == "direct" and site.call.output.no_rtk:
        return "derived", "never_ran"
    if site.tied:
        return "unproven", "tie"
    filtered = any(slot.certain and not slot.ran.bypassed for slot in site.slots)
    return ("unmeasured", "no_row") if filtered or outcome == "rewritten" else ("derived", "unchanged")


def _logged_runs(site: Site, whole: Entry, measurements: Measurements) -> list[Entry]:
    call = site.call
    measurable = bool(measurements) and not (call.opaque or call.background)
    baselines = [
        (measurements.baseline(run.row, run.slot.asked.text) if measurable else None)
        or run_baseline(run, site)
        for run in site.runs
    ]
    saved = savings(call, baselines, whole.outcome == "rewritten")
    weights = [each.filtered_bytes for each in baselines if each.filtered_bytes is not None]
    if len(weights) < len(baselines):
        weights = [run.row.output_tokens for run in site.runs]
    sizes = zip(split(whole.after_bytes, weights), split(whole.after_tokens, weights), strict=True)
    found = []
    for run, baseline, saving, (after_bytes, after_tokens) in zip(
        site.runs, baselines, saved, sizes, strict=True
    ):
        entry = _of_run(whole, run, alone=len(site.runs) == 1)
        entry.evidence, entry.basis = baseline.evidence, baseline.basis
        entry.after_bytes, entry.before_bytes = after_bytes, max(after_bytes + saving.bytes, 0)
        entry.after_tokens = after_tokens
        entry.before_tokens = max(after_tokens + saving.tokens, int(entry.before_bytes > 0))
        entry.saved_tokens = entry.before_tokens - after_tokens if saving.tokens else 0
        entry.before_tokens = after_tokens + entry.saved_tokens
        book_claim(entry, run.row, saving.more_bytes, saving.bytes)
        entry.regression = regression_of(entry)
        found.append(entry)
    return found


def _unlogged_runs(site: Site, whole: Entry, measurements: Measurements) -> list[Entry]:
    found = []
    for run in site.runs:
        own = _of_run(whole, run, alone=len(site.runs) == 1)
        entry = row_entry(run.row, whole.host, measurements, whole.agent, run.slot)
        for name in ("time_us", "project", "command", "outcome", "session", "call_id", "directory", "ran"):
            setattr(entry, name, getattr(own, name))
        entry.rtk_version = whole.rtk_version
        found.append(entry)
    return found


def _of_run(whole: Entry, run: Run, alone: bool) -> Entry:
    entry = replace(whole, family=run.slot.wanted.family)
    entry.directory = run.row.project if run.row.project != whole.project else ""
    if not alone:
        entry.command = run.slot.asked.text
    if run.row.mode in PARSE_FAILURES:
        entry.outcome = "fail_open" if run.row.mode == "fallback" else "blocked"
        entry.cause, entry.inferred = "parse_fallback", 0
    elif run.row.mode == "bypass":
        entry.outcome = "bypassed"
    elif entry.outcome == "bypassed":
        entry.outcome = "direct"
    return entry
