"""Counts tokens with tiktoken, or estimates them when its vocabulary cannot be had."""

import os
import threading
from hashlib import sha1
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from rtk_ledger.errors import BadInput
from rtk_ledger.records import BYTES_PER_TOKEN

if TYPE_CHECKING:
    from tiktoken import Encoding

DEFAULT_ENCODING = "o200k_base"
LOAD_SECONDS = 15.0
# tiktoken is quadratic in, and can panic on, one very long run of like characters.
_PIECE_CHARS = 100_000


class Tokenizer:
    """Loads the vocabulary on first use, so work that counts nothing never pays for it."""

    def __init__(self, encoding: str, load_seconds: float = LOAD_SECONDS) -> None:
        self.name = encoding
        self._load_seconds = load_seconds
        self._encoding: Encoding | None = None
        self._tried = False

    @property
    def exact(self) -> bool:
        if not self._tried:
            self._encoding = _load(self.name, self._load_seconds)
            self._tried = True
        return self._encoding is not None

    @property
    def gave_up(self) -> bool:
        return self._tried and self._encoding is None

    @property
    def fix(self) -> str:
        return (
            f"Tokens are estimates (bytes/4): the {self.name} vocabulary could not be downloaded. "
            "Go online once, or set TIKTOKEN_CACHE_DIR to a folder that holds it, and import again."
        )

    def keep_local(self) -> None:
        """From now on, count in this process and hold no other."""

    def count(self, text: str) -> int:
        if not self.exact or self._encoding is None:
            return -(-byte_length(text) // BYTES_PER_TOKEN)
        count = 0
        for at in range(0, len(text), _PIECE_CHARS):
            count += len(self._encoding.encode_ordinary(text[at : at + _PIECE_CHARS]))
        return count


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def known_encoding(name: str) -> str:
    import tiktoken

    if name not in (known := tiktoken.list_encoding_names()):
        raise BadInput(f"Unknown encoding {name!r}. Use one of: {', '.join(known)}.")
    return name


def download_path(name: str) -> Path:
    """tiktoken names its copy of a vocabulary by the hash of its address."""
    address = f"https://openaipublic.blob.core.windows.net/encodings/{name}.tiktoken"
    return Path(_cache_folder(), sha1(address.encode(errors="replace"), usedforsecurity=False).hexdigest())


def _cache_folder() -> str:
    # tiktoken's own default is the temporary folder, which would mean a download after every clean-up.
    return os.environ.get("TIKTOKEN_CACHE_DIR") or str(
        user_cache_path("rtk-ledger", appauthor=False) / "tiktoken"
    )


def _load(name: str, seconds: float) -> "Encoding | None":
    os.environ["TIKTOKEN_CACHE_DIR"] = _cache_folder()
    import tiktoken

    known_encoding(name)
    loaded: list[Encoding] = []

    def load() -> None:
        try:
            loaded.append(tiktoken.get_encoding(name))
        except (OSError, ValueError):
            return

    # The download has no time-out of its own; a daemon thread can be left behind.
    thread = threading.Thread(target=load, daemon=True)
    thread.start()
    thread.join(seconds)
    return loaded[0] if loaded else None
