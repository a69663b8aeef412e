"""A caller cannot tell `rtk-ledger run` from the command itself."""

import os
import pty
import shlex
import signal
import subprocess
import sys
from subprocess import PIPE, STDOUT

import pytest

from tests.capture.helpers import RUN, calls, eventually

# Reports each signal. SIGUSR2 ends it, and is read after the lower numbers.
LISTENER = """
import signal
heard = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2, signal.SIGTERM}
signal.pthread_sigmask(signal.SIG_BLOCK, heard)
print("ready", flush=True)
while (number := signal.sigwait(heard)) != signal.SIGUSR2:
    print(int(number), flush=True)
"""


@pytest.fixture(autouse=True)
def no_worker(home):
    """A setting that cannot be read ends each worker early, and must not concern the caller."""
    os.environ["RTK_LEDGER_CONFIG"] = str(home / "absent.toml")


@pytest.mark.parametrize(
    "line",
    [
        "printf 'out'; printf 'err' >&2; exit 42",
        "cat; exit 0",
        "i=0; while [ $i -lt 200 ]; do echo out $i; echo err $i >&2; i=$((i+1)); done",
        "dd if=/dev/zero bs=1000000 count=20 2>/dev/null",
        "kill -TERM $$",
        "kill -KILL $$",
        "kill -PIPE $$",
        "yes | sed 1q",
        "(sleep 0.3; echo late) & echo early",
        "--help",
        "",
        os.fsdecode(b"echo \xff"),
    ],
)
@pytest.mark.parametrize("errors", [PIPE, STDOUT])
def test_streams_and_status_are_the_commands_own(line, errors):
    def result(*words):
        done = subprocess.run(words, input=bytes(range(256)) * 999, stdout=PIPE, stderr=errors, timeout=60)
        return done.returncode, done.stdout, done.stderr

    assert result(*RUN, "-c", line) == result("/bin/sh", "-c", "--", line)


def test_arguments_reach_the_program_untouched():
    words = ["printf", "[%s]", "a b", "$HOME", "*", "", "it's", "; exit 1"]
    assert subprocess.check_output([*RUN, "--", *words]) == subprocess.check_output(words)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_the_environment_is_the_callers_even_in_the_c_locale():
    given = {name: os.environ[name] for name in ("HOME", "RTK_LEDGER_CONFIG")} | {"PATH": os.defpath}
    assert subprocess.check_output([*RUN, "env"], env=given) == subprocess.check_output(["env"], env=given)


def test_programs_that_cannot_start_get_the_shells_statuses(tmp_path):
    script = tmp_path / "script"
    script.write_text('echo "no first line: $1"')
    assert subprocess.run([*RUN, tmp_path / "absent"], capture_output=True).returncode == 127
    assert subprocess.run([*RUN, script], capture_output=True).returncode == 126
    script.chmod(0o755)
    assert subprocess.check_output([*RUN, script, "fine"]) == b"no first line: fine\n"


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_reaches_the_command_once(send, number):
    with subprocess.Popen([*RUN, sys.executable, "-c", LISTENER], stdout=PIPE, process_group=0) as process:
        assert process.stdout.readline() == b"ready\n"
        send(process.pid, number)
        assert process.stdout.readline() == b"%d\n" % number
        process.send_signal(signal.SIGUSR2)
        assert process.stdout.read() == b""
    assert process.returncode == 0


def test_killing_run_kills_the_command(tmp_path):
    source, sink = os.pipe()
    words = [*RUN, sys.executable, "-c", "import time; print(flush=True); time.sleep(600)"]
    with subprocess.Popen(words, stdout=PIPE, pass_fds=[sink]) as process:
        os.close(sink)
        process.stdout.readline()
        process.kill()
    with open(source, "rb") as held_by_the_command:
        assert held_by_the_command.read() == b""


def test_a_caller_that_stopped_reading_can_still_end_it():
    with subprocess.Popen([*RUN, "yes"], stdout=PIPE) as process:
        process.stdout.read(1)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM


def test_a_reader_that_leaves_ends_the_command():
    with subprocess.Popen([*RUN, "yes"], stdout=PIPE) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert process.wait(60) == -signal.SIGPIPE


def test_a_background_job_does_not_hold_the_caller(home, tmp_path):
    go, written = tmp_path / "go", tmp_path / "written"
    line = f"(while [ ! -e {shlex.quote(str(go))} ]; do sleep 0.05; done; echo late) & echo early"
    with written.open("wb") as output:
        subprocess.run([*RUN, "-c", line], stdout=output, stderr=STDOUT, timeout=60, check=True)
    assert written.read_text() == "early\n"
    go.touch()
    eventually(lambda: written.read_text() == "early\nlate\n")
    assert calls(home)[0].background


def test_a_terminal_stays_a_terminal(home):
    ours, theirs = pty.openpty()
    status = subprocess.call([*RUN, "-c", "test -t 1 && test -t 2"], stdout=theirs, stderr=theirs)
    os.close(theirs)
    os.close(ours)
    assert status == 0
    assert calls(home)[0].opaque


def test_closed_streams_stay_closed():
    closing = ["sh", "-c", 'exec "$@" <&- >&-', "sh", *RUN, "-c", "echo lost 2>/dev/null || echo closed >&2"]
    assert subprocess.run(closing, capture_output=True).stderr == b"closed\n"


def test_output_that_cannot_be_written_is_a_failure(tmp_path):
    limited = ["sh", "-c", 'ulimit -f 0; exec "$@" > out', "sh", *RUN, "echo", "lost"]
    done = subprocess.run(limited, capture_output=True, cwd=tmp_path, env=os.environ | {"PATH": os.defpath})
    assert done.returncode == 1
    assert b"cannot write" in done.stderr
