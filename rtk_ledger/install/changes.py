"""Changes to another program's files, planned in full before the first is made."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Change:
    path: Path
    content: bytes | None  # None removes the file or folder

    def __str__(self) -> str:
        verb = "remove" if self.content is None else "update" if self.path.exists() else "create"
        return f"{verb} {self.path}"

    def apply(self) -> None:
        if self.content is not None:
            _write(self.path.resolve(), self.content)
        elif self.path.is_dir() and not self.path.is_symlink():
            shutil.rmtree(self.path)
        else:
            self.path.unlink()


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def mirror(self, folder: Path, files: Mapping[str, bytes]) -> None:
        """Make the folder hold these files, and no module of an earlier release."""
        wanted = {folder / name: content for name, content in files.items()}
        for path, content in wanted.items():
            if not path.is_file() or path.read_bytes() != content:
                self.changes.append(Change(path, content))
        self.changes += [Change(path, None) for path in sorted(folder.rglob("*.py")) if path not in wanted]


def _write(path: Path, content: bytes) -> None:
    """Replace the file in one step, since its agent may be running. Its mode and owner stay."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        if path.exists():
            shutil.copymode(path, name)
            if os.name == "posix":
                with suppress(PermissionError):
                    os.chown(name, path.stat().st_uid, path.stat().st_gid)
        else:
            os.chmod(name, 0o644)
        os.replace(name, path)
    finally:
        Path(name).unlink(missing_ok=True)
