"""Every source that `import` looks for under a home."""

from rtk_ledger.sources import (
    agent_zero,
    claude_code,
    codex,
    gemini,
    hermes,
    opencode,
    rtk_history,
    spool,
    zeroclaw,
)
from rtk_ledger.sources.base import Source

AGENT_SOURCES = tuple(
    module.SOURCE for module in (claude_code, codex, hermes, agent_zero, zeroclaw, opencode, gemini)
)
SOURCES: dict[str, Source] = {
    source.name: source for source in (rtk_history.SOURCE, *AGENT_SOURCES, spool.SOURCE)
}
