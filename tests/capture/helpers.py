"""What the capture tests share."""

import fcntl
import os
import shlex
import shutil
import sys
import time
from contextlib import contextmanager

from rtk_ledger.capture.spool import HOME_SPOOL
from rtk_ledger.records import Call, Measurement
from rtk_ledger.sources.base import Home, Reading
from rtk_ledger.sources.spool import SOURCE
from rtk_ledger.text.tokens import Tokenizer

RUN = [sys.executable, "-m", "rtk_ledger", "run"]
REAL_RTK = shutil.which("rtk")


def readings(home, encoding="cl100k_base_offline"):
    days = [day for place in SOURCE.places(Home(home)) if place.exists() for day in SOURCE.find(place)]
    return [Reading(day, Home(home), Tokenizer(encoding)) for day in days]


def facts(reading):
    return [fact for batch in SOURCE.read(reading) for fact in batch.facts]


def calls(home):
    return [fact for reading in readings(home) for fact in facts(reading) if isinstance(fact, Call)]


def measurements(home):
    return [fact for reading in readings(home) for fact in facts(reading) if isinstance(fact, Measurement)]


def spooled_bytes(home):
    return b"".join(event.read_bytes() for reading in readings(home) for event in reading.path.iterdir())


def eventually(probe, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


@contextmanager
def workers_held(home):
    """Take the lock through which `run`'s workers take turns, once the one at work has ended."""
    (home / HOME_SPOOL).mkdir(mode=0o700, parents=True, exist_ok=True)
    turn = os.open(home / HOME_SPOOL, os.O_RDONLY)
    try:
        fcntl.flock(turn, fcntl.LOCK_EX)
        yield
    finally:
        os.close(turn)


def faulty_rtk(folder, rewrite):
    """Return a PATH whose rtk is the real one, but runs this shell code first on a rewrite."""
    folder.mkdir()
    script = f'#!/bin/sh\nif [ "$1" = rewrite ]; then\n{rewrite}\nfi\nexec {shlex.quote(REAL_RTK)} "$@"\n'
    (folder / "rtk").write_text(script)
    (folder / "rtk").chmod(0o755)
    return f"{folder}{os.pathsep}{os.defpath}"
