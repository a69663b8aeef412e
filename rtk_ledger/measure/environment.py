"""What measured commands see of the environment: locale and config, and nothing that names a program."""

import os
import re
from pathlib import Path

_KEPT = re.compile(
    r"HOME|USER|LOGNAME|TZ|LANG|LANGUAGE|LC_\w+|XDG_(?:CONFIG|DATA)_HOME|TIME_STYLE|QUOTING_STYLE|BLOCK_SIZE"
    r"|GIT_CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|GIT_CEILING_DIRECTORIES|RTK_(?:CONFIG\w*|TEE|RECALL|NO_TOML)"
)
_USUAL_TEE_FOLDER = "~/.local/share/rtk/tee"


def history_path(scratch: Path) -> Path:
    return scratch / "history.db"


def environment(scratch: Path) -> dict[str, str]:
    """Everything that rtk stores goes to the scratch folder; its config is still the user's."""
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    # rtk 0.x prints this path and counts it, so it gets the length of the usual one where it can.
    tee = "t" * max(1, len(_USUAL_TEE_FOLDER) - len(f"{scratch}/"))
    return {name: value for name, value in os.environ.items() if _KEPT.fullmatch(name)} | {
        "PATH": os.pathsep.join(folders) or os.defpath,
        "TMPDIR": str(scratch),
        "RTK_DB_PATH": str(history_path(scratch)),
        "RTK_RECALL_DB": str(scratch / "recall.db"),
        "RTK_TEE_DIR": str(scratch / tee),
        "RTK_TELEMETRY_DISABLED": "1",
        "RTK_SUPPRESS_HOOK_WARNING": "1",
    }
