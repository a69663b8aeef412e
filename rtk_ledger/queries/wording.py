"""The product's terms, each with its name and its meaning in plain words."""

from typing import NamedTuple


class Term(NamedTuple):
    name: str
    meaning: str


AGENTS = {
    "claude-code": "Claude Code",
    "codex": "Codex",
    "hermes": "Hermes",
    "agent-zero": "Agent Zero",
    "zeroclaw": "ZeroClaw",
    "opencode": "OpenCode",
    "gemini": "Gemini CLI",
    "unattributed": "Unattributed",
}

STEPS = {
    "floored": Term(
        "Growth that rtk floored", "Up to version 0.45, rtk books an output that grew as 0 saved."
    ),
    "agent_limit": Term("Past the agent's limit", "Output that the agent would have cut without rtk."),
    "baseline": Term(
        "Wrong or unproven baselines", "rtk's baseline is not what the model would have received."
    ),
    "going_back": Term("Going back", "Calls made only to see what rtk had hidden."),
    "token_counting": Term("Token counting", "Real tokens in place of rtk's bytes divided by four."),
}

TERMS: dict[str, dict[str, Term]] = {
    "evidence": {
        "measured": Term("Measured", "The raw output was seen, by audit or run."),
        "derived": Term("Derived", "The raw output follows from what the model received."),
        "estimated": Term("Estimated", "rtk's baseline, corrected, applied to what the model received."),
        "reported": Term("Reported", "Only rtk's own row: no agent log holds the call."),
        "unproven": Term("Unproven", "No sound baseline, so the filtering counts as neither gain nor loss."),
        "unmeasured": Term("Unmeasured", "It went through rtk, which left no row. The saving is unknown."),
    },
    "outcome": {
        "rewritten": Term("Rewritten", "The agent's rtk hook sent it through rtk."),
        "direct": Term("Direct", "It was typed as rtk, or we have only rtk's row."),
        "bypassed": Term("Bypassed", "The agent asked for the unfiltered output."),
        "passthrough": Term("Passthrough", "It ran unchanged by design."),
        "denied": Term("Denied", "A rule refused the rewrite or the command."),
        "fail_open": Term("Failed open", "It ran unchanged because rtk failed."),
        "blocked": Term("Blocked", "It did not run because rtk failed."),
        "not_installed": Term("Not installed", "No rtk integration was active."),
    },
    "cause": {
        "any": Term("Any fault", "Failed open or blocked."),
        "missing": Term("rtk missing", "rtk was not on the PATH."),
        "timeout": Term("Timeout", "rtk did not answer in time."),
        "crash": Term("Crash", "rtk exited with an error."),
        "bad_reply": Term("Bad reply", "rtk's answer was empty or unreadable."),
        "plugin_error": Term("Plugin error", "The agent's rtk plugin failed."),
        "parse_fallback": Term("Parse fallback", "rtk did not understand the arguments and ran them raw."),
        "unknown": Term("Unknown", "It should have been rewritten, and the log does not say why it was not."),
    },
    "regression": {
        "any": Term("Any regression", "The model received more tokens with rtk than it would have without."),
        "tiny": Term("Tiny output grew", "An output of at most 1 KB came back larger."),
        "agent_limit": Term(
            "Agent would have cut it", "Raw, the agent would have shown only a short preview."
        ),
        "going_back": Term("Going back", "The agent made another call to see what rtk had hidden."),
        "grew": Term("Larger output grew", "An output of over 1 KB came back larger."),
    },
    "status": {
        "working": Term("Working", "Its commands go through rtk."),
        "failing": Term("Failing", "rtk fails on a tenth of its calls or more."),
        "unmeasured": Term("Unmeasured", "rtk runs, but cannot record."),
        "not_installed": Term("No rtk", "No rtk integration is active."),
        "silent": Term("Silent", "It is expected, and has not been heard from."),
        "idle": Term("Idle", "It has not been used for a week."),
        "not_wrapped": Term("Not wrapped", "It is meant to run without rtk."),
        "unexpected_rtk": Term("Unexpected rtk", "It is meant to run without rtk, and does not."),
    },
}

BASES = {
    "measurement": "The same command was run raw and through rtk in this directory, and rtk's counts agree.",
    "unchanged": "The output reached the model as the command printed it, so before equals after.",
    "same_lines": "rtk printed the same lines as head or tail would have. Its baseline is the whole file.",
    "names_alone": "A plain ls prints the names alone, so before is rtk's listing without the sizes.",
    "going_back": "This call only fetched what rtk had hidden. Without rtk it would not have been made.",
    "rtk_baseline": "rtk's count of the raw output is taken as it is, within the agent's output limit.",
    "grep_prefixes": "rtk's baseline, less the file names and line numbers that the search did not ask for.",
    "log_format": "rtk's baseline is its own short log. The least that git's long format adds is put back.",
    "piped": "The output went on to a pipe or a file, so rtk's counts are not what the model would have seen.",
    "other_command": "rtk's baseline is the output of another command than the one asked. Audit can measure it.",
    "maybe_head": "rtk stores head and tail as a read of the whole file, so its baseline cannot be trusted.",
    "not_shown": "A script or a background job stood between the command and the model.",
    "never_ran": "The command did not run. The model received only the refusal.",
    "tie": "One of rtk's rows fits more than one call. It is given to none, so nothing counts twice.",
    "daily_claim": "This is a day of saved rtk gain output, beyond the rows we hold. It gets no credit.",
    "no_row": "The command went through rtk, but rtk recorded nothing. A sandbox that hides its history does this.",
}

# The shares saved that rtk advertises.
ADVERTISED = {
    "cargo test": "90–99%",
    "git log": "87% (with --stat)",
    "ls": "78% (ls -la)",
    "git status": "66%",
    "grep": "52% (one file)",
}
NOTICE = "The loss is the notice that the agent adds to a rewritten result."
CANNOT_SEE = (
    "A ledger cannot see how the agent's behaviour changed: whether shorter output cost it a retry, "
    "or spared it one."
)


def noun(dimension: str) -> str:
    return "command" if dimension == "family" else dimension


def label(dimension: str, value: str) -> str:
    """Return the name to show for one value of a dimension."""
    if dimension == "agent":
        return AGENTS.get(value, value)
    term = TERMS.get(dimension, {}).get(value)
    return term.name if term else value or f"No {dimension}"


def meaning(dimension: str, value: str) -> str:
    if (dimension, value) == ("agent", "unattributed"):
        return "Runs in rtk's history that no agent's log claims."
    term = TERMS.get(dimension, {}).get(value)
    return term.meaning if term else ""
