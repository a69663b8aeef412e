"""The sample team: its agents, and the commands that they run."""

from typing import NamedTuple


class Seat(NamedTuple):
    host: str
    agent: str
    model: str
    projects: tuple[str, ...]
    sessions: float  # on a working day
    rtk_version: str = "1.1.0"
    flaky: float = 0.002  # the share of rewrites that time out or crash
    missing: range = range(0)  # days ago on which rtk was off the PATH
    sandboxed: range = range(0)  # days ago on which rtk could not record
    idle: range = range(0)


class Habit(NamedTuple):
    weight: float
    command: str  # {} stands for a file or a word
    raw_bytes: int  # typical; each run varies around it
    kept: float | None = None  # rtk's output as a share of the raw one; None if rtk leaves it alone
    booked: float = 1  # rtk's baseline as a share of the raw output
    bytes_a_token: float = 3.4


_SHOP, _API, _OPS = "/home/dev/shop", "/home/dev/payments-api", "/srv/ops"
SEATS = [
    Seat("studio", "claude-code", "claude-sonnet-4-5", (_SHOP, _API), 3.2),
    Seat("studio", "codex", "gpt-5.5", (_API,), 1.5, sandboxed=range(62, 90)),
    Seat("thinkpad", "claude-code", "claude-opus-4-5", (_SHOP, "/home/dev/storefront"), 1.4, "0.45.0"),
    Seat("thinkpad", "opencode", "qwen3-coder-local", ("/home/dev/storefront",), 0.6, "0.45.0"),
    Seat("thinkpad", "gemini", "gemini-2.5-pro", ("/home/dev/docs",), 0.5, "0.45.0"),
    Seat("vps-1", "hermes", "claude-sonnet-4-5", (_OPS,), 1.6, flaky=0.02, missing=range(8, 12)),
    Seat("vps-1", "agent-zero", "gpt-5.5", ("/a0/usr/workdir",), 0.7, flaky=0.01),
    Seat("edge-1", "zeroclaw", "deepseek-chat", ("/var/lib/zeroclaw",), 0.6, idle=range(13)),
]

HABITS = [
    Habit(14, "git status", 520, 0.26),
    Habit(7, "git diff", 5200, 0.8),
    Habit(4, "git log -n 12", 2400, 0.5, 0.56),
    Habit(2, "git show HEAD", 4200, 0.75),
    Habit(2, "git branch", 22, 2.6, 9),
    Habit(3, "git add -A", 1, 14),
    Habit(2, "git commit -m 'Fix {}'", 160, 0.12),
    Habit(11, "ls src/{}", 210, 1.55, 7, 2.2),
    Habit(2, "ls -la", 900, 0.25, bytes_a_token=2.3),
    Habit(8, "grep -rn {} src", 7000, 0.42),
    Habit(1.1, "rg -n {} .", 90_000, 0.11),
    Habit(10, "cat src/{}.py", 4800, 1),
    Habit(4, "head -40 src/{}.py", 1500, 1, 7),
    Habit(3, "find . -name '*{}*'", 900, 0.6, 0.7),
    Habit(5, "pytest -q tests/test_{}.py", 5200, 0.14),
    Habit(2.5, "cargo test", 14_000, 0.05),
    Habit(1.5, "cargo build", 4200, 0.2),
    Habit(1.2, "docker ps", 1400, 0.3, bytes_a_token=2.6),
    Habit(1, "docker logs {}", 16_000, 0.16, bytes_a_token=2.7),
    Habit(1, "git log --oneline | head -5", 300, 1.04, 3),
    Habit(1.5, "wc -l src/{}.py", 24, 0.2),
    Habit(4, "python scripts/{}.py", 2400),
    Habit(3, "sed -n 1,120p src/{}.py", 4200),
    Habit(1.2, "./gradlew build", 15_000),
    Habit(0.8, "terraform apply -auto-approve", 11_000),
    Habit(2, "mkdir -p build/{}", 1),
]
WORDS = ("cart", "orders", "billing", "session", "invoice", "search", "stock", "refund", "tax", "webhooks")
