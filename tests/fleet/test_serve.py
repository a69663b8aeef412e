"""The server as a process, and its background import."""

import os
import shutil
import socket
import time
from pathlib import Path

import pytest

from rtk_ledger.settings import load_settings
from rtk_ledger.web.site import Site
from rtk_ledger.web.watcher import Watcher
from tests.fleet.helpers import request, rows_of, server_process, wait_for
from tests.support import RECORDINGS, cli

linux = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="reads /proc")


def children(pid):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        if state(status.parent.name)[1:] == [str(pid)]:
            found.append(status.parent.name)
    return found


def state(pid):
    """The process's state and its parent. One that is gone counts as a zombie."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return ["Z"]


def test_it_imports_at_start_and_as_files_change(ledger, home):
    shutil.copytree(RECORDINGS / "claude-code/rtk-1.1.0/home", home, dirs_exist_ok=True)
    with server_process() as (process, url):
        wait_for(lambda: 'agent="claude-code"' in request(url, "/metrics").text)
        shutil.copytree(RECORDINGS / "codex/no-rtk/home/.codex", home / ".codex")
        wait_for(lambda: 'agent="codex"' in request(url, "/metrics").text)
        process.terminate()
        assert (process.wait(30), process.stdout.read()) == (0, "")
    assert {row[1] for row in rows_of(ledger)} == {"laptop"}


def test_a_broken_file_is_named_and_not_read_over_and_over(laptop, home):
    (home / ".hermes").mkdir()
    (home / ".hermes/state.db").write_bytes(b"no database" * 100)
    site = Site(laptop, load_settings(db=laptop.name))
    with Watcher(site):
        began = time.monotonic()
        wait_for(lambda: not site.imports.running)
        messages = site.imports.messages
        assert "state.db" in messages[0]
        time.sleep(time.monotonic() - began + 1.5)
        assert site.imports.messages is messages and not site.imports.running


@linux
def test_the_import_and_the_workers_end_with_a_killed_server(laptop, home):
    shutil.copytree(RECORDINGS / "claude-code/rtk-1.1.0/home", home, dirs_exist_ok=True)
    # The lock keeps the import waiting, so that it is still there when the server dies.
    with laptop.write(), server_process("--workers", 2, "--db", laptop.name) as (process, url):
        assert request(url, "/healthz").status == 200
        started = children(process.pid)
        lines = [Path(f"/proc/{pid}/cmdline").read_bytes() for pid in started]
        assert any(b"import\0--quiet" in line for line in lines)
        assert not any(os.fsencode(laptop.name) in line for line in lines)
        process.kill()
        wait_for(lambda: all(state(pid)[0] == "Z" for pid in started))


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in cli("serve", "--port", port, status=1).stderr
