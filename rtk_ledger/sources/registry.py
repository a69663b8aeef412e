"""Every source that `import` looks for under a home."""

from rtk_ledger.sources import claude_code, rtk_history
from rtk_ledger.sources.base import Source

SOURCES: dict[str, Source] = {source.name: source for source in (rtk_history.SOURCE, claude_code.SOURCE)}
