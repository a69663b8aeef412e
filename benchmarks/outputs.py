"""Text of a given size, shaped as rtk prints it for each kind of command."""

from collections.abc import Callable
from random import Random

from benchmarks.workload import Project, corpus, words

_CLAUDE_LIMIT = 30_000


def source_text(random: Random, size: int) -> str:
    start = random.randrange(len(corpus()) - size)
    return corpus()[start : start + size].strip()


def printed(random: Random, project: Project, command: str, size: int) -> str:
    def lines(line: Callable[[], str]) -> str:
        found = [line()]
        found += [line() for _ in range(size // len(found[0]))]
        return "\n".join(found)

    def match() -> str:
        line = " ".join(source_text(random, 70).split())
        return f"{random.choice(project.files)}:{random.randrange(900)}:{line}"

    def commit() -> str:
        return f"{random.getrandbits(28):07x} {' '.join(random.choices(words(), k=4))} (3 weeks ago) <Dev>"

    if command.startswith("ls"):
        return lines(lambda: f"{random.choice(words())}.py  {random.randrange(1, 999)}B")
    if command.startswith(("grep", "rg")):
        found = lines(match)
        return f"{len(found.splitlines())} matches in {random.randrange(2, 30)} files:\n\n{found}"
    if command.startswith("git log"):
        return lines(commit)
    if command.startswith(("git status", "find", "tree")):
        return lines(lambda: f" M {random.choice(project.files)}")
    return source_text(random, min(size, 10 * _CLAUDE_LIMIT))


def received(text: str, saved_as: str) -> str:
    """What Claude Code lets the model see."""
    if len(text) <= _CLAUDE_LIMIT:
        return text or "(Bash completed with no output)"
    return (
        f"<persisted-output>\nOutput too large ({len(text) / 1024:.1f}KB). Full output saved to: {saved_as}\n\n"
        f"Preview (first 2KB):\n{text[:2000]}\n...\n</persisted-output>"
    )
