"""Starts the command and stands in for it: signals sent to us reach it once, and we end as it ended."""

import errno
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from .relay import Relay, let_go

SHELL = "/bin/sh"
_NAMES = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGWINCH")
_FORWARDED = frozenset(getattr(signal, name) for name in _NAMES)
_DISMISS = b"\0"


def caller_environment() -> dict[bytes, bytes]:
    """Return our environment without the LC_CTYPE that Python adds when it starts in the C locale."""
    environment = dict(os.environb)
    if b"UTF-8" in environment.get(b"LC_CTYPE", b""):
        with suppress(OSError), open("/proc/self/environ", "rb") as file:
            given = [entry[9:] for entry in file.read().split(b"\0") if entry.startswith(b"LC_CTYPE=")]
            del environment[b"LC_CTYPE"]
            if given:
                environment[b"LC_CTYPE"] = given[0]
    return environment


def in_background(work: Callable[[], object]) -> None:
    """Do the work in a forked process, whose faults are its own. If there can be none, it is not done."""
    with suppress(OSError):
        if os.fork() == 0:
            try:
                work()
            finally:
                os._exit(0)


class Process:
    """The command, in our own process group, so that job control and a kill of the group work as before."""

    def __init__(self, words: list[str], environment: dict[bytes, bytes], relays: list[Relay]) -> None:
        # Blocked before the start and read with sigwait, so that none falls between two steps.
        self._mask = signal.pthread_sigmask(signal.SIG_BLOCK, _FORWARDED | {signal.SIGCHLD})
        spawn = partial(
            os.posix_spawnp,
            file_actions=[(os.POSIX_SPAWN_DUP2, each.sink, to) for each in relays for to in each.streams],
            setsigmask=self._mask,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores these two for itself
        )
        try:
            try:
                self.pid = spawn(words[0], words, environment)
            except OSError as error:
                if error.errno != errno.ENOEXEC:
                    raise
                self.pid = spawn(SHELL, [SHELL, "-c", '"$@"', "sh", *words], environment)
        except OSError:
            signal.pthread_sigmask(signal.SIG_SETMASK, self._mask)
            raise
        self.signalled = False
        questions, self._ask = os.pipe()
        self._answers, reply = os.pipe()
        in_background(lambda: self._witness(questions, reply))
        os.close(questions)
        os.close(reply)

    def wait(self) -> int:
        """Return the exit status, or the number of the fatal signal, negated."""
        while True:
            number = signal.sigwait(_FORWARDED | {signal.SIGCHLD})
            if number != signal.SIGCHLD:
                self.signalled |= number != signal.SIGWINCH
                if not self._reached_group(number):
                    with suppress(OSError):
                        os.kill(self.pid, number)
            elif (ended := os.waitpid(self.pid, os.WNOHANG))[0]:
                with suppress(OSError):
                    os.write(self._ask, _DISMISS)
                return os.waitstatus_to_exitcode(ended[1])

    def release_signals(self) -> None:
        signal.pthread_sigmask(signal.SIG_SETMASK, self._mask)

    def _reached_group(self, number: int) -> bool:
        try:
            os.write(self._ask, bytes([number]))
            return os.read(self._answers, 1) == b"y"
        except OSError:
            return False

    def _witness(self, questions: int, reply: int) -> None:
        """Another member of our group. A signal that it got too, such as Ctrl-C, needs no forwarding.

        It also passes on SIGKILL, the one signal that we cannot: our end of its pipe closes without a word.
        """
        let_go(keep=(questions, reply))
        while (question := os.read(questions, 1)) not in (b"", _DISMISS):
            if got := question[0] in signal.sigpending():
                signal.sigwait({question[0]})
            with suppress(OSError):
                os.write(reply, b"y" if got else b"n")
        if not question:
            os.kill(self.pid, signal.SIGKILL)


def take_default_signals() -> None:
    """Undo Python's KeyboardInterrupt, and make sure that a child's end is announced."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, lambda *_: None)


def end_as(status: int) -> None:
    """Exit with the status, or die of the signal. Python's own clean-up would only add to the wait."""
    if status < 0:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # ours must not replace the command's core file
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {-status})
        os.kill(os.getpid(), -status)
    os._exit(status if status >= 0 else 128 - status)
