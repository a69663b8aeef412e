"""What Codex's config.toml and hooks.json say about rtk's hook and about output limits."""

import hashlib
import json
import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct, field

from rtk_ledger.sources.base import Count, Home
from rtk_ledger.sources.hooks import RtkHook, find_hook

DEFAULT_LIMIT_TOKENS = 10_000
_DEFAULT_HOOK_SECONDS = 600


class HookState(Struct):
    trusted_hash: str = ""
    enabled: bool = True


class Hooks(Struct):
    state: dict[str, HookState] = {}


class WorkspaceWrite(Struct):
    writable_roots: list[str] = []


class Config(Struct):
    sandbox_mode: str = "workspace-write"
    sandbox_workspace_write: WorkspaceWrite = field(default_factory=WorkspaceWrite)
    tool_output_token_limit: Count = DEFAULT_LIMIT_TOKENS
    hooks: Hooks = field(default_factory=Hooks)


class CodexSetup:
    def __init__(self, folder: Path) -> None:
        self.hooks_path, self.config_path = folder / "hooks.json", folder / "config.toml"
        self.hook = find_hook(self.hooks_path, "PreToolUse")
        self.config, self.fault = Config(), ""
        try:
            self.config = msgspec.convert(tomllib.loads(self.config_path.read_text("utf-8-sig")), Config)
        except FileNotFoundError:
            pass
        except (OSError, ValueError) as error:
            self.fault = str(error)

    @property
    def trusted(self) -> bool:
        """Only the end of the key is compared, because a copied home keeps the paths of its origin."""
        return self.hook is not None and any(
            key.endswith(f"hooks.json{trust_suffix(self.hook)}") and state.enabled and state.trusted_hash
            for key, state in self.config.hooks.state.items()
        )

    @property
    def hook_seconds(self) -> float:
        seconds = self.hook.handler.get("timeout") if self.hook else None
        return seconds if isinstance(seconds, int | float) else _DEFAULT_HOOK_SECONDS


def codex_folder(home: Home) -> Path:
    return home.folder("CODEX_HOME", ".codex")


def trust_suffix(hook: RtkHook) -> str:
    return f":pre_tool_use:{hook.group}:{hook.position}"


def trust_hash(hook: RtkHook) -> str:
    """Return the digest that Codex 0.177 stores when the user trusts this hook."""
    handler = {"async": False, "timeout": _DEFAULT_HOOK_SECONDS} | hook.handler
    identity = {"event_name": "pre_tool_use", "matcher": hook.matcher, "hooks": [handler]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"
