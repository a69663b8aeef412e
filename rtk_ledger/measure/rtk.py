"""Asks rtk what it would run for a pipeline, checks the answer, and reads what it booked."""

import os
import re
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from rtk_ledger.measure.allowlist import RTK_READ
from rtk_ledger.measure.process import Limits, Stage, run
from rtk_ledger.measure.proof import Proven, check_arguments
from rtk_ledger.measure.skipped import Skipped
from rtk_ledger.measure.syntax import expand, pipelines

# Unlike .rtk/filters.toml, which holds only patterns, these can name plugins.
_PROJECT_PIPELINES = (".rtk/pipeline.toml", ".rtk/pipelines")
_REWRITE_STATUSES = (0, 3)
_REFUSALS = {1: "rtk leaves it alone", 2: "a deny rule refuses it"}
_VERSION = re.compile(r"\d+\.\d+\.\d+")


def rewritten(proven: Proven, environment: Mapping[str, str], limits: Limits) -> list[list[str]]:
    """Return the pipeline's stages with rtk in place. rtk's answer is no more trusted than the command."""
    if any(os.path.lexists(os.path.join(proven.directory, name)) for name in _PROJECT_PIPELINES):
        raise Skipped("its project has rtk pipelines of its own, which can name plugins")
    reply = run([Stage(["rtk", "rewrite", proven.text], environment)], proven.directory, limits, stderr=False)
    if (status := reply.statuses[0]) not in _REWRITE_STATUSES:
        raise Skipped(_REFUSALS.get(status, f"rtk rewrite failed with status {status}"))
    found = pipelines(reply.text.strip())
    stages = [expand(words, proven.directory) for words in found[0].stages] if len(found) == 1 else []
    if len(stages) != len(proven.stages):
        raise Skipped("rtk rewrites it into another command")
    changed = [(asked, new) for asked, new in zip(proven.stages, stages, strict=True) if asked != new]
    if len(changed) != 1:
        raise Skipped("rtk runs more than once in it" if changed else _REFUSALS[1])
    if not _same_work(*changed[0]):
        raise Skipped("rtk rewrites it into another command")
    return stages


def booked(history: Path) -> list[tuple[int, int, int]]:
    """Return the input, output and saved tokens of each run in a scratch history."""
    try:
        with closing(sqlite3.connect(history)) as database:
            rows = database.execute("SELECT input_tokens, output_tokens, saved_tokens FROM commands")
            return rows.fetchall()
    except sqlite3.Error:
        return []


def version(environment: Mapping[str, str], limits: Limits) -> str:
    found = _VERSION.search(run([Stage(["rtk", "--version"], environment)], os.sep, limits).text)
    return found[0] if found else ""


def _same_work(asked: list[str], new: list[str]) -> bool:
    if asked[0] in ("cat", "head", "tail") and new[:2] == ["rtk", "read"]:
        check_arguments("rtk read", RTK_READ, new[2:])
        return all(word in asked or word.startswith("-") or word.isdigit() for word in new[2:])
    # Releases up to 0.36 have one verb for both searches.
    return new == ["rtk", *asked] or (asked[0] == "rg" and new == ["rtk", "grep", *asked[1:]])
