"""Prints rtk's claim, the ledger's figure and the true saving for the paired recordings.

Each pair is one script, played by a scripted model to a real agent client with and without rtk.
The truth is the difference in the bytes that the model received.

    uv run python benchmarks/accuracy.py
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from rtk_ledger.records import BYTES_PER_TOKEN

RECORDINGS = Path(__file__).parent.parent / "tests/recordings"
# Each recording with rtk, and the recording of the same script without it.
# Gemini CLI has no pair: with rtk missing it blocked every command.
PAIRS = {
    "claude-code/rtk-1.1.0": "claude-code/no-rtk",
    "claude-code/rtk-0.45.0": "claude-code/no-rtk",
    "codex/rtk-1.1.0": "codex/no-rtk",
    "codex/rtk-1.1.0-direct": "codex/no-rtk-direct",
    "hermes/working": "hermes/rtk-missing",
    "hermes/official-plugin": "hermes/rtk-missing",
    "hermes/profile-rtk-0.36": "hermes/rtk-missing",
    "opencode/working": "opencode/rtk-missing",
}


def received(recording: str) -> list[tuple[object, int]]:
    """Return each shell call's command and the bytes that the model received for it."""
    calls = json.loads((RECORDINGS / recording / "truth.json").read_text())["calls"]
    return [
        (call["asked"], call["model_bytes"] if "model_bytes" in call else call["model_received_bytes"])
        for call in calls
        if call.get("tool") != "subagent"
    ]


def true_saving(with_rtk: str, without: str) -> int:
    after, before = received(with_rtk), received(without)
    if [asked for asked, _ in after] != [asked for asked, _ in before]:
        raise SystemExit(f"{with_rtk} and {without} are not the same script.")
    return sum(size for _, size in before) - sum(size for _, size in after)


def claim_and_ours(recording: str) -> tuple[int, int]:
    """Import a recording into a ledger of its own, as a user would. Both figures are in bytes."""
    with tempfile.TemporaryDirectory() as home:
        variables = {"HOME": home, "RTK_LEDGER_TZ": "UTC", "RTK_LEDGER_ENCODING": "cl100k_base_offline"}
        ledger = [sys.executable, "-m", "rtk_ledger"]
        importing = [*ledger, "import", "--home", str(RECORDINGS / recording / "home")]
        subprocess.run(importing, env=variables, check=True, stdout=subprocess.DEVNULL)
        summary = json.loads(subprocess.check_output([*ledger, "summary", "--format", "json"], env=variables))
    return summary["claimed_tokens"] * BYTES_PER_TOKEN, summary["saved_bytes"]


def main() -> None:
    print("Bytes saved. Real clients, scripted model. rtk's claim is its tokens times 4, its own rate.\n")
    print("| Recording | rtk's claim | rtk-ledger | Truth | Our error |\n|---|--:|--:|--:|--:|")
    for with_rtk, without in PAIRS.items():
        truth = true_saving(with_rtk, without)
        claim, ours = claim_and_ours(with_rtk)
        error = f"{(ours - truth) / abs(truth):+.1%}" if truth else ""
        print(f"| {with_rtk} | {claim:,} | {ours:,} | {truth:,} | {error} |")


if __name__ == "__main__":
    main()
