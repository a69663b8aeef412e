"""The checks that concern no single agent: rtk itself, its history and the tokenizer."""

import sqlite3
import tomllib
from collections.abc import Iterator
from pathlib import Path

from rtk_ledger.doctor.findings import Finding, broken, note, ok, syntax_fault
from rtk_ledger.doctor.machine import Machine
from rtk_ledger.sources.foreign_db import ForeignDatabase
from rtk_ledger.sources.rtk_config import config_paths, history_paths
from rtk_ledger.text.tokens import Tokenizer


def check_rtk(machine: Machine) -> Iterator[Finding]:
    if not machine.is_local:
        yield note("PATH and rtk's version were not checked, because this is not your own home.")
    elif not machine.rtk:
        yield note("rtk is not on PATH.", "Install it from https://github.com/rtk-ai/rtk.")
    elif machine.rtk_version:
        yield ok(f"{machine.rtk_name} is at {machine.rtk}.")
    else:
        yield broken(f"{machine.rtk} does not answer `--version` as rtk does.", "Reinstall rtk.")
    yield from filter(None, (syntax_fault(path, tomllib.loads) for path in config_paths(machine.home)))
    paths = history_paths(machine.home)
    histories = list(dict.fromkeys(filter(Path.is_file, paths)))
    if not histories:
        yield note(
            f"No history at {paths[0]} yet.", "If it is elsewhere, run: rtk-ledger import rtk gain FILE"
        )
    for path in histories:
        try:
            with ForeignDatabase(path) as history:
                [(rows,)] = history.query("SELECT count(*) FROM commands")
            yield ok(f"Commands in {path}: {rows:,}.")
        except (OSError, sqlite3.Error) as error:
            yield broken(f"Cannot read {path}: {error}", "Move it aside, and rtk starts a new history.")


def check_tokenizer(tokenizer: Tokenizer) -> Iterator[Finding]:
    if tokenizer.exact:
        yield ok(f"Tokens are counted with {tokenizer.name}.")
    else:
        text, _, fix = tokenizer.fix.partition(". ")
        yield broken(f"{text}.", fix)
