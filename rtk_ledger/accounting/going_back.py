"""Charges rtk for the calls that an agent made only to see what rtk had hidden."""

from collections import defaultdict, deque
from collections.abc import Sequence

from rtk_ledger.accounting.booking import regression_of
from rtk_ledger.accounting.sizes import shown_to_model
from rtk_ledger.accounting.slots import Site
from rtk_ledger.records import LONGEST_CALL, MINUTE, THROUGH_RTK, Call, Entry
from rtk_ledger.text.family import step_invocation
from rtk_ledger.text.output import recall_keys
from rtk_ledger.text.shell import resolve, steps

# "Just filtered": a repeat after more than this is about the files as they are by then.
_REPEAT_WITHIN, _REPEAT_CALLS = 10 * MINUTE, 3

_RECALL = "rtk recall"
# Those with a capital are an agent's own tools.
_READERS = frozenset({"cat", "head", "tail", "grep", "rg", "sed", "awk", "less", "wc", "jq", "Read", "Grep"})

Booked = tuple[Site, list[Entry]]


def charge_going_back(booked: Sequence[Booked]) -> None:
    """Change the entries in place. The calls are in time order."""
    offered: dict[str, Booked] = {}
    recent: defaultdict[tuple[str, str], deque[Booked]] = defaultdict(lambda: deque(maxlen=_REPEAT_CALLS))
    for site, entries in booked:
        if not site.logged:
            continue
        call, earlier = site.call, recent[site.call.agent, site.call.thread]
        pipelines = _working_pipelines(call)
        lone_bypass = len(pipelines) == len(entries) == 1 and entries[0].outcome == "bypassed"
        # Output that is mixed with other work cannot be charged.
        if (keys := list(map(_fetched_key, pipelines))) and all(keys):
            for entry in entries:
                _charge(entry, _offering(offered, _fetched_key(entry.command) or keys[0], site), call)
        elif lone_bypass and (origin := _repeated(site, earlier)):
            _charge(entries[0], origin, call)
        if entries[0].outcome in THROUGH_RTK and not entries[0].going_back:
            offered.update(dict.fromkeys(call.output.offers, (site, entries)))
        earlier.append((site, entries))


def _working_pipelines(call: Call) -> list[str]:
    """Empty for a call that never ran or does not mention rtk, since it cannot be going back."""
    if call.ran == "" or "rtk" not in call.asked.lower():
        return []
    return [step.text for step in steps(call.asked) if not step.fed and not step_invocation(step).quiet]


def _fetched_key(command: str) -> str:
    """A command that only mentions a key, or deletes a saved file, fetches nothing."""
    keys = recall_keys(command)
    families = {step_invocation(step).family for step in steps(command)} if keys else set()
    reads_file = "rtk/tee/" in command and families & _READERS
    return keys[0] if _RECALL in families or reads_file else ""


def _offering(offered: dict[str, Booked], key: str, site: Site) -> Entry | None:
    # rtk also accepts the start of a key.
    origin = offered.get(key) or next((offered[each] for each in offered if each.startswith(key)), None)
    if origin is None or site.call.time_us - origin[0].call.time_us > LONGEST_CALL:
        return None
    return max(origin[1], key=lambda entry: entry.rtk_input - entry.rtk_output)


def _repeated(site: Site, earlier: deque[Booked]) -> Entry | None:
    step = next(step for step in steps(site.call.asked) if not step_invocation(step).quiet)
    asked = step_invocation(step).words, resolve(site.call.directory, step)
    for origin, entries in reversed(earlier):
        if site.call.time_us - origin.call.time_us <= _REPEAT_WITHIN:
            if entries[0].outcome == "bypassed" and origin.call.asked == site.call.asked:
                return None  # it has seen the raw output, so this is an ordinary re-run
            for run, entry in zip(origin.runs, entries, strict=False):
                filtered = run.row.mode == "filter" and entry.basis not in ("unchanged", "same_lines")
                if filtered and (run.slot.wanted.words, run.slot.directory) == asked:
                    return entry
    return None


def _charge(entry: Entry, origin: Entry | None, call: Call) -> None:
    """Without rtk there would have been no such call, so all that it brought is a loss."""
    # With no origin, the reader's own family would take the blame, and be advised for exclusion.
    entry.family = origin.family if origin else _RECALL
    entry.basis = "going_back"
    if origin and origin.evidence in ("unproven", "unmeasured"):
        # The first output got no credit for what it hid, so showing that is no loss.
        entry.evidence = "unproven"
        return
    entry.evidence = "derived"
    # What the agent cut from a captured output never reached the model, and is no loss.
    cut = max(1 - shown_to_model(call) / call.output.shown_bytes, 0) if call.output.shown_bytes else 0
    before_tokens = round(entry.after_tokens * cut)
    entry.going_back = before_tokens - entry.before_tokens
    entry.before_bytes, entry.before_tokens = round(entry.after_bytes * cut), before_tokens
    entry.saved_tokens = before_tokens - entry.after_tokens
    entry.regression = regression_of(entry)
