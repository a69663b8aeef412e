"""What many tests need: the recordings, and the command as a user runs it."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

RECORDINGS = Path(__file__).parent / "recordings"


def cli(*arguments, status=0, stdin=b"", cwd=None, **variables):
    """Run `rtk-ledger` in its own process and check its exit status. `status=None` accepts any."""
    done = subprocess.run(
        [sys.executable, "-m", "rtk_ledger", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in variables.items()},
        timeout=300,
        check=False,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert status is None or done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def summary(*arguments, **variables):
    return json.loads(cli("summary", "--format", "json", *arguments, **variables).stdout)


def exported(*arguments, **variables):
    return list(csv.DictReader(io.StringIO(cli("export", *arguments, **variables).stdout)))


def truth(recording):
    return json.loads((RECORDINGS / recording / "truth.json").read_text())
