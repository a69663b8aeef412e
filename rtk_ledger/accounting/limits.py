"""How much of a command's output each agent lets its model see."""

from msgspec import Struct


class Limit(Struct, frozen=True):
    passes: int  # an output of up to this many bytes arrives whole
    notice: int = 0  # what the agent adds to one that it shortens to `passes`
    preview: int = 0  # what replaces a longer output, for an agent that does not shorten it
    failed_passes: int = 0  # a separate limit for commands that fail
    lines: int = 0
    empty: int = 0  # what the agent says in place of no output
    escapes: bool = False  # the result is JSON, so it grows with its text
    announces_rewrite: bool = False  # all else in the result is a notice that only rtk causes

    def received(self, printed: int, *, failed: bool = False, lines: int = 0, passes: int = 0) -> int:
        """Return the bytes that stand for `printed` bytes. `passes` is the user's own setting, if any."""
        if failed and self.failed_passes:
            return min(printed, self.failed_passes + self.notice)
        passes = passes or self.passes
        if self.lines and lines > self.lines:
            passes = min(passes, printed * self.lines // lines)
        return printed if printed <= passes else self.preview or passes + self.notice


# Where rtk 1.x draws its own line: 7,500 tokens.
UNKNOWN_AGENT = Limit(30_000)

LIMITS = {
    "claude-code": Limit(30_000, notice=40, preview=2200, failed_passes=10_000, empty=31),
    "codex": Limit(40_000, notice=110),
    "hermes": Limit(50_000, escapes=True),
    "opencode": Limit(51_200, notice=130, lines=2000, empty=11),
    # Its cut counts its own 74 bytes of framing, and it adds a line with the path of the whole output.
    "gemini": Limit(40_000 - 74, notice=240, announces_rewrite=True),
    "zeroclaw": Limit(50_000, notice=40, empty=11),
    "agent-zero": Limit(1_000_000, escapes=True),
}


def limit_of(agent: str) -> Limit:
    return LIMITS.get(agent, UNKNOWN_AGENT)
